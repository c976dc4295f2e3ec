#include "framework/runner/process/log_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace perfgate {
namespace {

/// What is masked beyond a cut and then left out, so that no secret is cut before it is found.
/// Linux allows a variable 128 KiB, and an encoding may triple that.
constexpr std::size_t k_margin = std::size_t{384} << 10U;
constexpr std::size_t k_tail_and_margin = LogWriter::k_kept + k_margin;

}  // namespace

LogWriter::LogWriter(Path path, Secrets secrets)
    : path_(std::move(path)), secrets_(std::move(secrets)) {
  make_writable_folder(path_.parent_path());
  file_ = open_file(path_, O_WRONLY | O_CREAT | O_TRUNC);
}

void LogWriter::add(std::string_view output) {
  pending_ += output;
  if (const std::size_t last = written_ < k_kept ? output.find_last_of("\r\n") : std::string::npos;
      last != std::string::npos) {
    const std::size_t lines = pending_.size() - output.size() + last + 1;
    write(secrets_.struck(std::string_view(pending_).substr(0, lines)));
    pending_.erase(0, lines);
  }
  if (pending_.size() > 2 * k_tail_and_margin) {
    drop_middle();
  }
}

void LogWriter::finish() {
  drop_middle();
  const std::string tail = secrets_.struck(pending_);
  std::size_t start = 0;
  if (dropped_ > 0) {
    const std::size_t line_end = tail.find('\n', k_margin);
    start = line_end < 2 * k_margin ? line_end + 1 : k_margin;
    write(fmt::format("{}{} bytes here]\n", k_gap, dropped_ + start));
  }
  write(std::string_view(tail).substr(start));
  if (error_number_ != 0) {
    throw file_error(path_, "write", error_number_);
  }
}

void LogWriter::drop_middle() {
  const std::size_t room = k_kept - std::min(written_, k_kept);
  if (pending_.size() <= room + k_tail_and_margin) {
    return;
  }
  // There is room if the head ends within a very long line.
  if (room > 0) {
    write(secrets_.struck(std::string_view(pending_).substr(0, room + k_margin)).substr(0, room));
  }
  const std::size_t middle = pending_.size() - room - k_tail_and_margin;
  pending_.erase(0, room + middle);
  dropped_ += middle;
}

void LogWriter::write(std::string_view text) {
  written_ += text.size();
  while (!text.empty() && error_number_ == 0) {
    const ssize_t count = ::write(file_.get(), text.data(), text.size());
    error_number_ = count < 0 && errno != EINTR ? errno : 0;
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

}  // namespace perfgate
