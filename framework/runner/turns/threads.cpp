#include "framework/runner/turns/threads.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <utility>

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

}  // namespace

void ThreadWatch::look(pid_t process, pid_t stepping) {
  const bool is_first = seen_.empty();
  busiest_ = {{stepping, -1}};
  Nanos most{};
  std::error_code error;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", process), error), end;
       entry != end; entry.increment(error)) {
    const pid_t thread = parse_digits<pid_t>(entry->path().filename().native()).value_or(0);
    const auto [busy, processor] = use_of(*entry);
    Seen& seen = seen_.try_emplace(thread, Seen{is_first ? busy : Nanos{}}).first->second;
    const Nanos added = std::max(Nanos{}, busy - std::exchange(seen.in_all, busy));
    seen.since_first_look += added;
    all_busy_ += added;
    if (thread == stepping) {
      stepping_busy_ = seen.since_first_look;
      busiest_.front().processor = processor;
    } else if (seen.since_first_look > most) {
      most = seen.since_first_look;
      busiest_.resize(1);
      busiest_.push_back({thread, processor});
    }
  }
}

}  // namespace perfgate
