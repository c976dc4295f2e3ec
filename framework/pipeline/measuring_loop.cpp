#include "framework/pipeline/measuring_loop.hpp"

#include <array>
#include <map>

#include "framework/gate/judge.hpp"

namespace perfgate {

void measure(Collector& head, const Reference& reference, Policy policy, Stop stop) {
  Collector* const base = reference.base;
  const auto has_failed = [&] { return head.failed() || (base != nullptr && base->failed()); };
  // Recorded files need not be as many on both sides.
  const auto can_take = [&](const Collector* side, RunKind kind) {
    return side != nullptr && !has_failed() && side->so_far().count(kind) < side->limits().max;
  };
  policy.last_look = false;
  const auto next_kind = [&]() -> std::optional<RunKind> {
    if (head.so_far().runs == 0) {
      return RunKind::traced;
    }
    const Diff diff = reference.diff_with(head);
    return next_run(head.so_far(), check_budgets(head.workload().budgets, diff, policy),
                    head.limits(), stop);
  };

  std::map<RunKind, BalancedOrder> orders;
  for (std::optional<RunKind> kind; !has_failed() && (kind = next_kind());) {
    BalancedOrder& order = orders.try_emplace(*kind, reference.seed + orders.size()).first->second;
    for (Collector* side :
         order.base_goes_first() ? std::array{base, &head} : std::array{&head, base}) {
      if (can_take(side, *kind)) {
        if (const Measurement* other = side == base ? &head.so_far() : reference.measurement()) {
          side->follow(*other);
        }
        side->take(*kind);
      }
    }
  }
  while (can_take(base, RunKind::traced) && base->so_far().runs < base->limits().min) {
    base->take(RunKind::traced);
  }
}

}  // namespace perfgate
