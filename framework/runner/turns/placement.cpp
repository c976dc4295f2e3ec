#include "framework/runner/turns/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "framework/base/text.hpp"
#include "framework/system/files.hpp"

namespace perfgate {
namespace {

struct ThreadUse {
  long ticks = 0;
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
  return {field(14).value_or(0) + field(15).value_or(0), static_cast<int>(field(39).value_or(-1))};
}

}  // namespace

std::vector<Placed> BusyThreads::look(pid_t process, pid_t stepping) {
  std::vector<Placed> busy{{stepping, -1}};
  long most = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/task", process), error), end;
       entry != end; entry.increment(error)) {
    const pid_t thread = parse_digits<pid_t>(entry->path().filename().native()).value_or(0);
    const auto [ticks, processor] = use_of(*entry);
    const long since = ticks - first_ticks_.try_emplace(thread, ticks).first->second;
    if (thread == stepping) {
      busy.front().processor = processor;
    } else if (since > most) {
      most = since;
      busy.resize(1);
      busy.push_back({thread, processor});
    }
  }
  return busy;
}

Pinned::Pinned(std::span<const Placed> threads, std::span<const Placed> others) {
  for (std::size_t i = 0; i < std::min(threads.size(), others.size()); ++i) {
    const pid_t thread = threads[i].thread;
    const int processor = others[i].processor;
    cpu_set_t allowed;
    if (processor < 0 || ::sched_getaffinity(thread, sizeof allowed, &allowed) != 0 ||
        !CPU_ISSET(processor, &allowed)) {
      continue;
    }
    cpu_set_t one{};
    CPU_SET(processor, &one);
    ::sched_setaffinity(thread, sizeof one, &one);
    allowed_.emplace_back(thread, allowed);
  }
}

Pinned::~Pinned() {
  for (const auto& [thread, allowed] : allowed_) {
    ::sched_setaffinity(thread, sizeof allowed, &allowed);
  }
}

}  // namespace perfgate
