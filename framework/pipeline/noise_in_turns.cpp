#include "framework/pipeline/noise_in_turns.hpp"

#include <algorithm>

#include "framework/gate/judge.hpp"
#include "framework/gate/schedule.hpp"

namespace perfgate {
namespace {

constexpr int k_calibrating_pairs = 6;

}  // namespace

std::vector<Check> checks_in_turns(const Workload& workload, const Measurement& measurement,
                                   const Path& out, const Progress& progress) {
  if (!workload.turns || measurement.problem || !measurement.step_marker ||
      (workload.source != Source::probe && workload.source != Source::host)) {
    return {};
  }
  Workload twin = workload;
  twin.setup.reset();
  twin.warmup = 0;
  twin.runs.min = twin.runs.max = std::min(workload.runs.max, k_calibrating_pairs);
  Collector one(twin, out, progress, "turns-1");
  Collector other(twin, out, progress, "turns-2");
  const auto take = [&](RunKind kind) {
    for (Collector* side : {&one, &other}) {
      side->follow(measurement.step_marker);
      side->take(kind);
    }
  };
  const auto checks = [&] {
    return one.failed() || other.failed()
               ? std::vector<Check>()
               : check_budgets(twin.budgets, {&other.so_far(), one.so_far(), Diff::Taken::in_turns},
                               {});
  };
  for (std::vector kinds{RunKind::traced}; !kinds.empty();) {
    std::ranges::for_each(kinds, take);
    std::vector<RunOrder> orders =
        runs_to_come(one.so_far(), checks(), twin.runs, Stop::at_max, true);
    std::erase_if(orders, [](const RunOrder& order) { return !order.in_turns; });
    // Without turns, runs may still start together, but they are of no use here.
    const bool is_in_vain = one.failed() || other.failed() || !one.so_far().why_no_turns.empty();
    kinds = orders.empty() || is_in_vain ? std::vector<RunKind>() : one.take_ahead(orders, &other);
  }
  std::vector<Check> in_turns = checks();
  std::erase_if(in_turns,
                [&](const Check& check) { return !one.so_far().turns.contains(check.kind); });
  return in_turns;
}

}  // namespace perfgate
