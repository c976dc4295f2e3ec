#include "framework/runner/process/output_pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace perfgate {
namespace {

/// The most that Linux grants without privileges.
constexpr int k_pipe_size = 1 << 20;
constexpr std::size_t k_read_size = std::size_t{64} << 10U;

}  // namespace

OutputPipe::OutputPipe(LogWriter& log) : log_(&log), pipe_(make_pipe()), buffer_(k_read_size, 0) {
  ::fcntl(pipe_.reader.get(), F_SETPIPE_SZ, k_pipe_size);
  ::fcntl(pipe_.reader.get(), F_SETFL, O_NONBLOCK);
}

std::chrono::milliseconds OutputPipe::drain() {
  // Bounded, so that a flood does not keep our caller from its other duties.
  ssize_t total = 0;
  for (ssize_t count = 0;
       total < k_pipe_size && (count = ::read(pipe_.reader.get(), buffer_.data(), k_read_size)) > 0;
       total += count) {
    log_->add(std::string_view(buffer_).substr(0, count));
  }
  const bool is_filling = total * 4 >= ::fcntl(pipe_.reader.get(), F_GETPIPE_SZ);
  return std::chrono::milliseconds(total > 0 && is_filling ? 0 : 5);
}

}  // namespace perfgate
