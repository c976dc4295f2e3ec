#include "framework/gate/unfinished_work.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"

namespace perfgate {

void doubt_unfinished_work(Check& check, const Run& baseline, const Run& current) {
  if (current.unfinished <= baseline.unfinished || check.unit != Unit::nanoseconds ||
      !check.budget.needs_baseline() || check.verdict > Verdict::inconclusive || !check.baseline ||
      !check.current) {
    return;
  }
  // A few noisy runs may pass without proving even a large gain.
  if (check.verdict == Verdict::improved || *check.current < 0.8 * *check.baseline) {
    check.verdict = Verdict::inconclusive;
    check.undecided = true;
    check.note = fmt::format(
        "the workload now ends with {} still running, whose work is not measured; have it wait for "
        "what it starts, or if this is intended, bless it",
        counted(current.unfinished, "background job"));
  }
}

}  // namespace perfgate
