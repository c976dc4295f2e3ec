#include "framework/runner/turns/threads.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "framework/base/text.hpp"
#include "framework/system/files.hpp"

namespace perfgate {
namespace {

struct ThreadUse {
  Nanos busy{};
  int processor = -1;
};

ThreadUse use_of(const Path& thread) {
  std::string line;
  std::getline(std::ifstream(thread / "stat"), line);
  // The name, which may hold anything, is field 2 of proc_pid_stat(5).
  const auto fields = split(std::string_view(line).substr(line.rfind(')') + 1), ' ');
  const auto field = [&](std::size_t number) {
    return number - 2 < fields.size() ? parse_digits<long>(fields[number - 2]) : std::nullopt;
  };
  const long ticks = field(14).value_or(0) + field(15).value_or(0);
  ThreadUse use{ticks * Nanos(std::chrono::seconds(1)) / ::sysconf(_SC_CLK_TCK),
                static_cast<int>(field(39).value_or(-1))};
  // Where the system keeps it, this is finer, and has the time spent waiting for a processor.
  if (long running = 0, ready = 0;
      std::ifstream(thread / "schedstat") >> running >> ready && running > 0) {
    use.busy = Nanos(running + ready);
  }
  return use;
}

std::map<pid_t, ThreadUse> threads_of(pid_t process) {
  std::map<pid_t, ThreadUse> threads;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", process), error), end;
       entry != end; entry.increment(error)) {
    threads[parse_digits<pid_t>(entry->path().filename().native()).value_or(0)] = use_of(*entry);
  }
  return threads;
}

}  // namespace

void ThreadWatch::start_turn(pid_t process) {
  for (const auto& [thread, use] : threads_of(process)) {
    threads_[thread].before_turn = use.busy;
  }
  turn_start_ = std::chrono::system_clock::now().time_since_epoch();
}

void ThreadWatch::end_turn(pid_t process, pid_t stepping, Nanos time) {
  time_.wall += time - turn_start_;
  busiest_ = {{stepping, -1}};
  Nanos most{};
  for (const auto& [thread, use] : threads_of(process)) {
    Busy& busy = threads_[thread];
    const Nanos added = std::max(Nanos{}, use.busy - busy.before_turn);
    busy.in_turns += added;
    time_.all_threads_busy += added;
    if (thread == stepping) {
      time_.stepping_thread_busy += added;
      busiest_.front().processor = use.processor;
    } else if (busy.in_turns > most) {
      most = busy.in_turns;
      busiest_.resize(1);
      busiest_.push_back({thread, use.processor});
    }
  }
}

}  // namespace perfgate
