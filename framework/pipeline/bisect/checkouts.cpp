#include "framework/pipeline/bisect/checkouts.hpp"

#include <algorithm>
#include <chrono>

#include "framework/base/text.hpp"
#include "framework/pipeline/paired/paired_gate.hpp"
#include "framework/system/commits.hpp"

namespace perfgate {

Gated Checkouts::compare(const Workload& workload, const std::string& base, const std::string& head,
                         const GateContext& context) {
  const auto began = std::chrono::steady_clock::now();
  const Path base_root = tree_at(base).rebased(project_root(workload.folder));
  Workload at_head = tree_at(head).counterpart_of(workload).workload;
  at_head.locate = workload.locate;
  BaseTree against("--good", base_root.string(), {at_head});
  Gated gated = gate_against_base(at_head, against, {}, context);

  WorkloadReport& report = gated.report;
  report.elapsed = std::chrono::steady_clock::now() - began;
  report.suite_file = workload.place.file;
  // The folder is gone by the time that anyone reads this.
  if (report.baseline) {
    report.baseline->file = short_id(base);
  }
  if (report.problem) {
    report.problem->cause = replace_all(report.problem->cause, against.name(), short_id(base));
  }
  return gated;
}

BaseTree& Checkouts::tree_at(const std::string& commit) {
  // The good end, a suspect and its parent.
  constexpr std::size_t most_kept = 3;
  if (const auto kept = std::ranges::find(trees_, commit, &BaseTree::name); kept != trees_.end()) {
    trees_.splice(trees_.begin(), trees_, kept);
    return *kept;
  }
  if (trees_.size() == most_kept) {
    trees_.pop_back();
  }
  return trees_.emplace_front("bisect", commit, workloads_);
}

}  // namespace perfgate
