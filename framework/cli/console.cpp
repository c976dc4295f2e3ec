#include "framework/cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate::cli {
namespace {

constexpr std::string_view k_erase_line = "\r\x1b[K";

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return ::isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

Colour colour_of(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(descriptor) && (no_colour == nullptr || *no_colour == 0) ? Colour::on
                                                                              : Colour::off;
}

void to_stderr(std::string_view text) {
  static const Secrets secrets;
  const std::string shown = secrets.masked(text);
  std::fwrite(shown.data(), 1, shown.size(), stderr);
}

void diagnose(std::string_view label, Tone tone, std::string_view cause, std::string_view hint) {
  to_stderr(fmt::format("perfgate: {} {}\n", paint(label, tone, colour_of(STDERR_FILENO)),
                        one_line(cause)));
  if (!hint.empty()) {
    to_stderr(fmt::format("  hint: {}\n", one_line(hint)));
  }
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : 80;
}

}  // namespace

Colour stdout_colour() {
  return colour_of(STDOUT_FILENO);
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("", "cannot write to standard output: " + system_message(errno));
  }
}

void print(const doc::Blocks& page) {
  print(to_terminal(page, stdout_colour()));
}

void say(std::string_view text) {
  to_stderr(fmt::format("perfgate: {}\n", one_line(text)));
}

void warn(std::string_view cause, std::string_view hint) {
  diagnose("warning:", Tone::warning, cause, hint);
}

void complain(std::string_view cause, std::string_view hint) {
  diagnose("error:", Tone::bad, cause, hint);
}

void warn_of_losses(const Trace& trace) {
  for (const Problem& loss : trace.losses) {
    warn("the trace is incomplete: " + loss.cause, loss.remedy);
  }
}

void DamageWarnings::operator()(const Error& error) const {
  constexpr std::size_t most_named = 50;
  if (!seen_->insert(error.place()).second) {
    return;
  }
  if (seen_->size() <= most_named) {
    warn(fmt::format("skipped {}", error.what()), error.hint());
  } else if (seen_->size() == most_named + 1) {
    warn("more files are skipped than these", "");
  }
}

ProgressLine::~ProgressLine() {
  if (is_terminal(STDERR_FILENO)) {
    to_stderr(k_erase_line);
  }
}

Progress ProgressLine::callback() const {
  return [this](const Workload& workload, std::string_view step) {
    const auto seconds = (std::chrono::steady_clock::now() - began_) / std::chrono::seconds(1);
    const std::string line = one_line(fmt::format(
        "[{}:{:02}] {}/{}: {}", seconds / 60, seconds % 60, workload.suite, workload.name, step));
    to_stderr(is_terminal(STDERR_FILENO)
                  ? std::string(k_erase_line) + ellipsize(line, terminal_width() - 1)
                  : line + "\n");
  };
}

}  // namespace perfgate::cli
