#include "framework/runner/supervisor/process_state.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <string>

namespace perfgate::supervisor {
namespace {

std::array<char, 512> start_of(pid_t process, const char* name) {
  std::array<char, 512> text{};
  const std::string path = "/proc/" + std::to_string(process) + "/" + name;
  if (std::FILE* file = std::fopen(path.c_str(), "re")) {
    text[std::fread(text.data(), 1, text.size() - 1, file)] = 0;
    std::fclose(file);
  }
  return text;
}

}  // namespace

ProcessState state_of(pid_t process) {
  const auto stat = start_of(process, "stat");
  // "pid (name) state parent ...", where the name may hold anything. See proc_pid_stat(5).
  const char* name_end = std::strrchr(stat.data(), ')');
  char state = 0;
  pid_t parent = 0;
  long user = 0;
  long system = 0;
  long children_user = 0;
  long children_system = 0;
  if (name_end != nullptr) {
    std::sscanf(name_end, ") %c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld", &state,
                &parent, &user, &system, &children_user, &children_system);
  }
  const long ticks = user + system + children_user + children_system;
  return {parent, state == 'R' || state == 'D',
          std::chrono::milliseconds(ticks * 1000 / ::sysconf(_SC_CLK_TCK))};
}

bool sleeps_on_timer(pid_t process) {
  long call = -1;
  unsigned long descriptors = 0;
  std::sscanf(start_of(process, "syscall").data(), "%ld %lx", &call, &descriptors);
  // Python before 3.11 sleeps by selecting among no descriptors.
  bool selects = call == SYS_pselect6;
#ifdef SYS_select
  selects = selects || call == SYS_select;
#endif
  return call == SYS_nanosleep || call == SYS_clock_nanosleep || (selects && descriptors == 0);
}

}  // namespace perfgate::supervisor
