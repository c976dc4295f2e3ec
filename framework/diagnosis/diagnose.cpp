#include "framework/diagnosis/diagnose.hpp"

#include <algorithm>
#include <map>

#include "framework/diagnosis/alarms.hpp"
#include "framework/diagnosis/sites/sites.hpp"
#include "framework/diagnosis/weigh.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Plain means, so that the parts add up to the mean idle time.
std::vector<IdleChange> idle_changes(const Diff& diff) {
  if (!has_samples(*diff.baseline, "gpu_idle_fraction") ||
      !has_samples(diff.current, "gpu_idle_fraction")) {
    return {};
  }
  const auto mean_of = [](const Record* idle) {
    return idle != nullptr ? stats::mean(idle->samples(k_time)).value_or(0) : 0;
  };
  std::map<std::pair<IdleCause, std::string>, IdleChange> parts;
  for (const Pair& pair : diff.pairs(subjects::k_idle)) {
    // A cause that a later perfgate tells apart is host code to this one.
    const IdleCause cause = k_idle_cause_names.find(pair.name()).value_or(IdleCause::host);
    const std::string& range = pair.subject().range;
    IdleChange& part = parts.try_emplace({cause, range}, IdleChange{cause, range}).first->second;
    part.baseline += mean_of(pair.baseline);
    part.current += mean_of(pair.current);
  }
  std::vector<IdleChange> changes(parts.size());
  std::ranges::transform(parts, changes.begin(), [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(changes, std::greater<>(),
                           [](const IdleChange& part) { return part.current - part.baseline; });
  return changes;
}

}  // namespace

void diagnose(WorkloadReport& report, const Diff& diff) {
  if (report.problem || diff.baseline == nullptr) {
    return;
  }
  report.idle = idle_changes(diff);
  // The totals of a harness that is boxed by time do not say why one of its cases moved.
  if (diff.current.find({subjects::k_harness}) != nullptr &&
      diagnosis::alarms_in(report.checks).empty()) {
    if (std::ranges::any_of(report.checks, diagnosis::raises_alarm)) {
      report.why_no_origins =
          "No line is named for a benchmark, since its harness calls it as often as fits its time. "
          "'perfgate profile --trace stacks' on it alone, and 'stats --report sites', show its "
          "lines.";
    }
    return;
  }
  if (std::ranges::any_of(report.checks, [](const Check& check) {
        return diagnosis::raises_alarm(check) || check.undecided == Undecided::implausible_gain;
      })) {
    const diagnosis::Evidence evidence(diff, report);
    report.findings = diagnosis::weigh_causes(evidence, diagnosis::alarms_in(report.checks));
    diagnosis::report_origins(report, evidence);
  }
}

}  // namespace perfgate
