#include "framework/pipeline/shards/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "framework/base/error.hpp"
#include "framework/gate/judge.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/pipeline/selection.hpp"
#include "framework/pipeline/shards/merged_logs.hpp"

namespace perfgate {
namespace {

constexpr const char* k_same_gate = "run every shard with the same commit, suites and flags";

void check_one_gate(const std::vector<Path>& folders,
                    const std::vector<std::optional<Shard>>& shards) {
  const std::optional<Shard>& first = shards.front();
  std::map<int, const Path*> seen;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    const std::optional<Shard>& shard = shards[i];
    if (shard.has_value() != first.has_value() ||
        (shard && std::tie(shard->count, shard->plan, shard->commit) !=
                      std::tie(first->count, first->plan, first->commit))) {
      throw Error(folders[i].string(),
                  "this is not part of the same gate as " + folders.front().string(), k_same_gate);
    }
    if (shard && shard->terms != first->terms) {
      throw Error(folders[i].string(),
                  fmt::format("this was judged by {}, and {} by {}", shard->terms,
                              folders.front().string(), first->terms),
                  "give every shard the same --baselines-from, --accept-changes and --against");
    }
    if (shard && !seen.emplace(shard->index, &folders[i]).second) {
      throw Error(folders[i].string(),
                  fmt::format("shard {}/{} is also in {}", shard->index, shard->count,
                              seen[shard->index]->string()),
                  "name each shard once");
    }
  }
  for (int index = 1; first && index <= first->count; ++index) {
    if (!seen.contains(index)) {
      throw Error("", fmt::format("shard {}/{} is missing", index, first->count),
                  "check that its job finished, and name its output folder too");
    }
  }
}

/// The shards are of one plan.
void check_same_budgets(const std::vector<Path>& folders,
                        const std::vector<std::optional<Shard>>& shards) {
  std::optional<std::size_t> first;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (!shards[i] || shards[i]->budgets.empty()) {
      continue;
    }
    first = first.value_or(i);
    const std::vector<std::string>& budgets = shards[i]->budgets;
    const auto [own, other] = std::ranges::mismatch(budgets, shards[*first]->budgets);
    if (own != budgets.end()) {
      throw Error(
          folders[i].string(),
          fmt::format("this was judged by other budgets than {}: '{}' has {} here, and {} there",
                      folders[*first].string(), shards[i]->plan.at(own - budgets.begin()), *own,
                      *other),
          "run every shard with the same suites, and the same variables in them");
    }
  }
}

void check_complete(const Path& folder, const Report& report, const Shard& shard) {
  std::vector<std::string> titles(report.workloads.size());
  std::ranges::transform(report.workloads, titles.begin(), [](const WorkloadReport& workload) {
    return Title{workload.suite, workload.name}.text();
  });
  for (const SkippedWorkload& workload : report.skipped) {
    titles.push_back(Title{workload.suite, workload.name}.text());
  }
  if (!std::ranges::is_permutation(titles, shard.own_titles())) {
    throw Error(folder.string(), "this report does not hold the workloads of its shard",
                k_same_gate);
  }
}

/// The parts that have workloads, once they are known to be of one gate.
std::vector<GatePart> read_parts(const std::vector<Path>& folders) {
  std::vector<std::optional<Shard>> shards(folders.size());
  std::ranges::transform(folders, shards.begin(), read_shard);
  check_one_gate(folders, shards);
  check_same_budgets(folders, shards);

  std::vector<GatePart> parts;
  std::set<std::vector<std::string>> keys;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (shards[i] && shards[i]->own_titles().empty()) {
      continue;
    }
    const Report& report = parts.emplace_back(GatePart{folders[i], read_report(folders[i])}).report;
    const Report& first = parts.front().report;
    if (shards[i]) {
      check_complete(folders[i], report, *shards[i]);
    }
    if (report.revision.commit != first.revision.commit || report.strict != first.strict) {
      throw Error(folders[i].string(),
                  "this was run at another commit, or with other flags, than the rest",
                  k_same_gate);
    }
    for (const WorkloadReport& workload : report.workloads) {
      if (!keys.insert({workload.suite, workload.name, workload.gpu}).second) {
        throw Error(
            folders[i].string(),
            fmt::format("'{}' on {} is also in an earlier folder", workload.name, workload.gpu),
            "name each run once");
      }
    }
    if (!report.workloads.empty()) {
      parts.back().measurements = read_measurements(folders[i]);
    }
  }
  return parts;
}

}  // namespace

Report merge_folders(const std::vector<Path>& folders, const Path& out, const OnWait& on_wait) {
  for (const Path& folder : folders) {
    // By name too, since the output is about to be made.
    if (std::error_code absent;
        std::filesystem::equivalent(folder, out, absent) || real_path(folder) == real_path(out)) {
      throw Error(out.string(), "this is both an input and the output",
                  "name another folder with --out");
    }
  }
  const OutputFolder output(out, on_wait);
  std::vector<FolderLock> locks;
  locks.reserve(folders.size());
  for (const Path& folder : folders) {
    locks.push_back(wait_for_folder(folder, FolderLock::Use::read, on_wait));
  }
  std::vector<GatePart> parts = read_parts(folders);
  merge_logs(parts, out);

  std::vector<WorkloadReport> workloads;
  std::vector<Measurement> measurements;
  for (GatePart& part : parts) {
    std::ranges::move(part.report.workloads, std::back_inserter(workloads));
    std::ranges::move(part.measurements, std::back_inserter(measurements));
  }
  Report merged = report_of(std::move(workloads));
  std::set<Title> skipped;
  for (const GatePart& part : parts) {
    // The gate of each GPU model skips the same ones.
    std::ranges::copy_if(
        part.report.skipped, std::back_inserter(merged.skipped),
        [&](const SkippedWorkload& one) { return skipped.insert({one.suite, one.name}).second; });
    merged.strict = part.report.strict;
    merged.baselines_from = part.report.baselines_from;
    merged.revision.commit = part.report.revision.commit;
    merged.revision.dirty |= part.report.revision.dirty;
  }
  if (!measurements.empty()) {
    output.write_measurements(measurements);
  }
  output.write_reports(merged);
  return merged;
}

}  // namespace perfgate
