#include "framework/pipeline/shards/merged_logs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/runner/process/logs.hpp"

namespace perfgate {
namespace {

/// An artifact may come from a fork, and a link in it could point at any file of this machine.
bool is_real_folder(Path path, const Path& below) {
  for (const Path& name : below) {
    path /= name;
    std::error_code absent;
    if (!std::filesystem::is_directory(std::filesystem::symlink_status(path, absent))) {
      return false;
    }
  }
  return true;
}

/// Besides problems, the texts that say why counters were not read name a log.
void repoint(GatePart& part, const Path& from, const Path& to) {
  if (from == to) {
    return;
  }
  const auto follow = [&](std::string& text) {
    text = replace_all(text, from.string(), to.string());
  };
  for (WorkloadReport& workload : part.report.workloads) {
    if (workload.problem) {
      follow(workload.problem->log);
    }
    std::ranges::for_each(workload.notes, follow);
    std::ranges::for_each(workload.checks, follow, &Check::note);
  }
  for (Measurement& measurement : part.measurements) {
    if (measurement.problem) {
      follow(measurement.problem->log);
    }
    follow(measurement.why_unexplained);
    for (Record& record : measurement.records) {
      std::ranges::for_each(record.figures | std::views::values, follow, &Series::missing);
    }
  }
}

/// Copies the folder `logs` of `part` to `target`, which is that folder of `out` or one inside it.
void copy_logs(GatePart& part, const Path& logs, const Path& out, const Path& target) {
  repoint(part, logs / "", target / "");
  const Path source = part.folder / logs;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
    if (!std::filesystem::is_regular_file(entry.symlink_status())) {
      continue;
    }
    const Path wanted = target / entry.path().lexically_relative(source);
    const Path log = Logs(out, logs).add(wanted);
    if (std::error_code error; !std::filesystem::copy_file(entry.path(), out / log, error)) {
      throw Error(
          entry.path().string(),
          fmt::format("cannot copy this log to {}: {}", (out / log).string(), error.message()),
          "check both folders' permissions, and that the disk has free space");
    }
    repoint(part, wanted, log);
  }
}

/// For each folder of logs, the GPU models that it holds those of.
std::map<Path, std::vector<std::string>> gpus_by_logs(const Report& report) {
  std::map<Path, std::vector<std::string>> gpus;
  for (const WorkloadReport& workload : report.workloads) {
    gpus[log_folder(workload.suite, workload.name)].push_back(workload.gpu);
  }
  return gpus;
}

}  // namespace

void merge_logs(std::vector<GatePart>& parts, const Path& out) {
  std::map<Path, int> sources;
  for (const GatePart& part : parts) {
    for (const auto& [logs, gpus] : gpus_by_logs(part.report)) {
      ++sources[logs];
    }
  }
  for (const auto& [logs, count] : sources) {
    Logs(out, logs).remove();
  }
  for (GatePart& part : parts) {
    for (const auto& [logs, gpus] : gpus_by_logs(part.report)) {
      // A part with several models is itself a merge, and has their folders already.
      const Path target =
          sources[logs] > 1 && gpus.size() == 1 ? logs / safe_file_name(gpus.front()) : logs;
      if (is_real_folder(part.folder, logs)) {
        copy_logs(part, logs, out, target);
      }
    }
  }
}

}  // namespace perfgate
