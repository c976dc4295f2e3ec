#include "framework/runner/nodes/lease.hpp"

#include <condition_variable>
#include <mutex>

namespace perfgate {

RunFolder::Word Lease::word(Time now) {
  // A thousand nodes ask one file server.
  constexpr std::chrono::milliseconds period{500};
  if (last_.word == RunFolder::Word::over || now < next_look_) {
    return last_.word;
  }
  next_look_ = now + period;
  const RunFolder::Pulse pulse = folder_.listen().value_or(last_);
  if (!heard_ || pulse.beat != last_.beat || pulse.word != last_.word) {
    heard_ = now;
    last_ = pulse;
  } else if (now - *heard_ >= k_patience) {
    last_.word = RunFolder::Word::over;
  }
  return last_.word;
}

std::jthread start_beating(const RunFolder& folder, const std::string& id) {
  return std::jthread([folder, id](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    for (long count = 0; !sleeper.wait_for(lock, stop, std::chrono::seconds(3),
                                           [&] { return stop.stop_requested(); });
         ++count) {
      folder.beat(id, count);
    }
  });
}

}  // namespace perfgate
