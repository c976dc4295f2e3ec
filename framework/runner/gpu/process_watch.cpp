#include "framework/runner/gpu/process_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "framework/base/text.hpp"
#include "framework/runner/supervisor/process_state.hpp"
#include "probes/wire/presence.hpp"

namespace perfgate {
namespace {

/// Empty if the process is gone, or is another user's.
std::string about_process(ProcessId process, std::string_view topic) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", process, topic)).rdbuf();
  return std::move(text).str();
}

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The driver opens this when it starts, and maps it for a context.
constexpr std::string_view k_device_file = "nvidia-uvm";

bool has_device_open(ProcessId process) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(fmt::format("/proc/{}/fd", process), error), end;
       file != end; file.increment(error)) {
    if (mentions(std::filesystem::read_symlink(*file, error).native(), k_device_file)) {
      return true;
    }
  }
  return false;
}

std::set<ProcessId> all_of(const ContextOwners& owners) {
  std::set<ProcessId> all;
  for (const auto& [device, processes] : owners) {
    all.insert(processes.begin(), processes.end());
  }
  return all;
}

Problem escape_of(std::string_view process) {
  return {fmt::format("process {} used a GPU without the probe", process),
          "pass CUDA_INJECTION64_PATH, NVTX_INJECTION64_PATH and all PERFGATE_ variables on to it "
          "unchanged, and run it as the same user"};
}

}  // namespace

bool descends_from(pid_t ancestor, ProcessId process) {
  pid_t parent = supervisor::state_of(static_cast<pid_t>(process)).parent;
  while (parent != 0 && parent != ancestor) {
    parent = supervisor::state_of(parent).parent;
  }
  return parent != 0;
}

std::optional<Problem> unrecorded_among(const std::set<ProcessId>& listed,
                                        const ContextOwners& owners) {
  // Counted, since a process in a namespace of its own knows itself by another id.
  const std::set<ProcessId> recorded = all_of(owners);
  if (listed.size() <= recorded.size()) {
    return std::nullopt;
  }
  const auto is_recorded = [&](ProcessId process) { return recorded.contains(process); };
  return escape_of(std::to_string(*std::ranges::find_if_not(listed, is_recorded)));
}

ProcessWatch::ProcessWatch(const Path& spool)
    : presence_(spool.filename() / wire::k_presence_file) {}

void ProcessWatch::look(pid_t supervisor) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    const ProcessId id = parse_digits<ProcessId>(entry->path().filename().native()).value_or(0);
    if (id == 0) {
      continue;
    }
    const auto [known, is_new] = processes_.try_emplace(id);
    Process& process = known->second;
    if (is_new && descends_from(supervisor, id)) {
      process.standing = Standing::undecided;
    }
    if (process.standing == Standing::stranger || process.standing == Standing::traced) {
      continue;
    }
    // One that escaped may only have been seen before the probe had started.
    if (const Standing standing = standing_of(id); standing != Standing::undecided) {
      process = {standing, std::string(trim(about_process(id, "comm")))};
    }
  }
}

ProcessWatch::Standing ProcessWatch::standing_of(ProcessId process) const {
  // Reading the maps takes milliseconds and a lock in the process, so most never come to that.
  const std::string maps = has_device_open(process) ? about_process(process, "maps") : "";
  if (mentions(maps, presence_)) {
    return Standing::traced;
  }
  // The maps of a process that ends while they are read stop short.
  return mentions(maps, k_device_file) && mentions(maps, "[stack]") ? Standing::escaped
                                                                    : Standing::undecided;
}

std::optional<Problem> ProcessWatch::loss(const ContextOwners& owners) const {
  const std::set<ProcessId> recorded = all_of(owners);
  for (const auto& [id, process] : processes_) {
    if (process.standing == Standing::escaped && !recorded.contains(id)) {
      return escape_of(fmt::format("{} ({})", id, process.name));
    }
  }
  return std::nullopt;
}

}  // namespace perfgate
