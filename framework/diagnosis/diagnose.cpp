#include "framework/diagnosis/diagnose.hpp"

#include <algorithm>
#include <map>

#include "framework/diagnosis/alarms.hpp"
#include "framework/diagnosis/weigh.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Plain means, so that the parts add up to the mean idle time.
std::vector<IdleChange> idle_changes(const Run& baseline, const Run& current) {
  if (!has_samples(baseline, "gpu_idle_fraction") || !has_samples(current, "gpu_idle_fraction")) {
    return {};
  }
  std::map<std::pair<IdleCause, std::string>, IdleChange> parts;
  for (const auto& [run, side] :
       {std::pair(&baseline, &IdleChange::baseline), {&current, &IdleChange::current}}) {
    for (const Tally& tally : run->tallies) {
      if (tally.kind == Tally::Kind::idle) {
        const IdleCause cause = k_idle_cause_names.find(tally.what).value();
        parts.try_emplace({cause, tally.range}, IdleChange{cause, tally.range}).first->second.*
            side = *stats::mean(tally.times);
      }
    }
  }
  std::vector<IdleChange> changes(parts.size());
  std::ranges::transform(parts, changes.begin(), [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(changes, std::greater<>(),
                           [](const IdleChange& part) { return part.current - part.baseline; });
  return changes;
}

}  // namespace

void diagnose(WorkloadReport& report, const Run* baseline, const Run& current) {
  if (report.problem || if_comparable(baseline, current) == nullptr) {
    return;
  }
  report.idle = idle_changes(*baseline, current);
  if (std::ranges::any_of(report.checks, [](const Check& check) {
        return diagnosis::raises_alarm(check) || check.undecided == Undecided::implausible_gain;
      })) {
    report.findings =
        diagnosis::weigh_causes({*baseline, current, report}, diagnosis::alarms_in(report.checks));
  }
}

}  // namespace perfgate
