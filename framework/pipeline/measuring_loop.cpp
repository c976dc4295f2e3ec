#include "framework/pipeline/measuring_loop.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "framework/diagnosis/alarms.hpp"
#include "framework/gate/judge.hpp"
#include "framework/gate/other_machine.hpp"
#include "framework/pipeline/pace.hpp"

namespace perfgate {
namespace {

/// One run beyond a limit says little, unless it is far beyond.
bool is_likely_to_fail(const Check& check) {
  const std::optional<Bounds> interval = check.change.value_or(Change{}).interval;
  const bool has_moved = interval && (interval->low > 0 || interval->high < 0);
  return check.budget.gate && diagnosis::raises_alarm(check) &&
         (!check.undecided || has_moved || check.current_samples.size() > 1);
}

class Loop {
 public:
  Loop(Collector& head, const Reference& reference, const Policy& policy, Stop stop, int later)
      : head_(&head),
        reference_(&reference),
        policy_(policy),
        stop_(stop),
        pace_(head.last_run_time(), later) {
    policy_.last_look = false;
  }

  void run() {
    if (head_->so_far().runs == 0) {
      take_round(RunKind::traced);
      pace_.count_rounds(1);
    }
    while (can_go_on() && take_next()) {
    }
    Collector* const base = reference_->base;
    if (base != nullptr && base->is_out_of_time()) {
      head_->run_out_of_time();
    }
    while (can_take(base, RunKind::traced) && base->so_far().runs < base->limits().min &&
           pace_.allows_certain_run()) {
      base->take(RunKind::traced);
    }
  }

 private:
  /// False if there is nothing to take.
  bool take_next() {
    const Diff diff = reference_->diff_with(*head_);
    std::vector<Check> checks = check_budgets(head_->workload().budgets, diff, policy_);
    if (reference_->defers_host_times) {
      std::erase_if(checks, [&](const Check& check) { return leans_on_machine(check, diff); });
    }
    const Measurement& so_far = head_->so_far();
    const std::optional<RunKind> next = next_run(so_far, checks, head_->limits(), stop_);
    if (!next) {
      return false;
    }
    std::vector<RunOrder> orders =
        runs_to_come(so_far, checks, head_->limits(), stop_, reference_->base != nullptr);
    const bool is_counter_run = orders.empty();
    if (!orders.empty() && will_need_origins(checks)) {
      orders.insert(orders.begin() + 1, {RunKind::origins, orders.front().need});
    }
    pace_.trim(orders);
    if (is_counter_run ? !pace_.allows_certain_run() : orders.empty()) {
      head_->run_out_of_time();
      return false;
    }
    const std::string left = time_left(orders, pace_.round());
    const std::size_t rounds_before = head_->rounds();
    std::vector<RunKind> kinds = head_->take_ahead(orders, reference_->base);
    if (kinds.empty()) {
      kinds = {*next};
    }
    for (const RunKind kind : kinds) {
      take_round(kind, left);
    }
    pace_.count_rounds(std::max(kinds.size(), head_->rounds() - rounds_before));
    return true;
  }

  /// Whether that is likely already, so that an origin run may start up beside the others. A run
  /// that may become a baseline needs them, and so does one that fails.
  bool will_need_origins(std::span<const Check> checks) const {
    return head_->workload().locate && head_->so_far().origin_runs == 0 &&
           ((stop_ != Stop::when_decided && reference_->base == nullptr) ||
            std::ranges::any_of(checks, is_likely_to_fail));
  }

  /// One run of each side.
  void take_round(RunKind kind, std::string_view left = {}) {
    Collector* const base = reference_->base;
    BalancedOrder& order =
        orders_.try_emplace(kind, reference_->seed + orders_.size()).first->second;
    for (Collector* side :
         order.base_goes_first() ? std::array{base, head_} : std::array{head_, base}) {
      if (can_take(side, kind)) {
        if (const Measurement* other =
                side == base ? &head_->so_far() : reference_->measurement()) {
          side->follow(other->step_marker);
        }
        side->take(kind, left);
      }
    }
  }

  bool can_go_on() const {
    const auto is_done = [](const Collector* side) {
      return side != nullptr && (side->failed() || side->is_out_of_time());
    };
    return !is_done(head_) && !is_done(reference_->base);
  }

  /// Recorded files need not be as many on both sides.
  bool can_take(const Collector* side, RunKind kind) const {
    return side != nullptr && can_go_on() && side->so_far().count(kind) < side->limits().max;
  }

  Collector* head_;
  const Reference* reference_;
  Policy policy_;
  Stop stop_;
  Pace pace_;
  std::map<RunKind, BalancedOrder> orders_;
};

}  // namespace

void measure(Collector& head, const Reference& reference, const Policy& policy, Stop stop,
             int later_workloads) {
  Loop(head, reference, policy, stop, later_workloads).run();
}

}  // namespace perfgate
