#include "framework/pipeline/paired/paired_gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <utility>

#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/gate/missing_figures.hpp"
#include "framework/pipeline/counter_requests.hpp"
#include "framework/pipeline/paired/side_watch.hpp"
#include "framework/pipeline/stored_gate.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {
namespace {

/// The Measurement of one side, which also fails if that side uses the other's code.
class WatchedSide {
 public:
  /// `defined` is the workload as its suite has it.
  WatchedSide(Side side, const Workload& defined, SideWatch& watch, const GateContext& context)
      : side_(side),
        defined_(&defined),
        watch_(&watch),
        measurement_(
            watch.workload(side), context.out,
            [this, &context](const Workload& workload, std::string_view step) {
              // What a warm-up writes, such as compiled kernels, is not the setup's.
              if (!step.ends_with("setup")) {
                end_setup();
              }
              context.progress(workload, step);
            },
            side == Side::base ? "base" : "") {
    end_setup();
    if (defined.warmup > 0 && !measurement_.failed()) {
      watch.end_run(side);
    }
  }
  WatchedSide(const WatchedSide&) = delete;
  WatchedSide& operator=(const WatchedSide&) = delete;

  const Run& so_far() const { return measurement_.so_far(); }
  RunLimits limits() const { return measurement_.limits(); }
  bool trespassed() const { return watch_->fault(side_).has_value(); }
  bool failed() const { return measurement_.failed() || trespassed(); }
  void explain(const std::vector<std::string>& kernels) { measurement_.explain(kernels); }

  void take(RunKind kind) {
    if (!failed()) {
      measurement_.take(kind);
      watch_->end_run(side_);
    }
  }

  Run finish() const {
    Run run = measurement_.finish();
    std::erase_if(run.env, [&](const auto& set) { return !defined_->env.contains(set.first); });
    // That is also the likeliest cause of any failure.
    if (trespassed()) {
      run.problem = watch_->fault(side_);
      run.problem->cause = Secrets().masked(run.problem->cause);
    }
    return run;
  }

 private:
  void end_setup() {
    if (!std::exchange(is_set_up_, true)) {
      watch_->end_setup(side_);
    }
  }

  Side side_;
  const Workload* defined_;
  SideWatch* watch_;
  bool is_set_up_ = false;
  Measurement measurement_;
};

/// Recorded files need not be as many on both sides.
void take_round(std::array<WatchedSide*, 2> sides, RunKind kind) {
  for (WatchedSide* side : sides) {
    if (side->so_far().count(kind) < side->limits().max && !sides[0]->failed()) {
      side->take(kind);
    }
  }
}

/// Until the checks are decided, or a side fails.
void take_turns(const Workload& workload, WatchedSide& old, WatchedSide& head, Policy policy,
                Stop stop) {
  const auto checks = [&] {
    return check_budgets(workload.budgets, &old.so_far(), head.so_far(), policy);
  };
  std::map<RunKind, BalancedOrder> orders;
  for (std::optional<RunKind> kind = RunKind::traced; kind && !head.failed() && !old.failed();) {
    BalancedOrder& order = orders.try_emplace(*kind, std::random_device()()).first->second;
    take_round(order.base_goes_first() ? std::array{&old, &head} : std::array{&head, &old}, *kind);
    if (!head.failed() && !old.failed()) {
      kind = next_run(head.so_far(), checks(), head.limits(), stop);
    }
  }
  while (workload.source == Source::traces && !old.failed() &&
         old.so_far().runs < old.limits().max) {
    old.take(RunKind::traced);
  }
  policy.last_look = true;
  if (workload.explain && !head.failed() && !old.failed()) {
    const std::vector<KernelPair> slower = slower_kernels(checks(), old.so_far(), head.so_far());
    old.explain(names_on(&KernelPair::baseline, slower));
    head.explain(names_on(&KernelPair::current, slower));
  }
}

/// For the sake of fixed limits.
void go_on_alone(const Workload& workload, WatchedSide& head, const Policy& policy, Stop stop) {
  while (!head.failed()) {
    const auto checks = check_budgets(workload.budgets, nullptr, head.so_far(), policy);
    const std::optional<RunKind> kind = next_run(head.so_far(), checks, head.limits(), stop);
    if (!kind) {
      break;
    }
    head.take(*kind);
  }
}

std::optional<Problem> fault_of_base(const Run& base, const Run& head, const std::string& name) {
  if (std::optional<Problem> problem = base.problem) {
    problem->cause = fmt::format("in the base, {}: {}", name, problem->cause);
    return problem;
  }
  if (!head.problem && base.gpu != head.gpu) {
    return Problem{fmt::format("the base ran on {}, and the head on {}", base.gpu, head.gpu),
                   "select one GPU model for both with CUDA_VISIBLE_DEVICES"};
  }
  return std::nullopt;
}

WorkloadReport report_on(const Workload& workload, const Run* before, const Run& run,
                         const BaseTree& base, Policy policy) {
  policy.last_look = true;
  WorkloadReport report = judge(workload.budgets, before, run, policy);
  diagnose(report, before, run);
  if (report.baseline) {
    report.baseline->file = base.name();
  } else if (run.problem) {
    report.baseline = BaselineInfo{.file = base.name(), .paired = true};
  }
  return report;
}

/// Has the checks that lack a base only report.
void waive_comparisons(WorkloadReport& report, Policy policy) {
  policy.last_look = true;
  report.outcome = Verdict::passed;
  for (Check& check : report.checks) {
    if (check.verdict == Verdict::no_baseline) {
      waive_comparison(check, policy);
    }
    report.outcome = std::max(report.outcome, check.budget.gate ? check.verdict : Verdict::passed);
  }
}

/// For a new workload that does not run in the base.
Gated gate_alone(const Workload& workload, Run run, const Counterpart& counterpart,
                 const PairedTerms& terms, const BaseTree& base, const GateContext& context,
                 const Policy& policy) {
  Gated gated{.report = report_on(workload, nullptr, run, base, policy)};
  gated.run = std::move(run);
  if (gated.run.problem ||
      std::ranges::count(gated.report.checks, Verdict::no_baseline, &Check::verdict) == 0) {
    return gated;
  }
  const auto has_baseline = [&](const BaselineStore& store) { return store.has(gated.run); };
  if (counterpart.may_replace && !terms.accepted) {
    gated.report.notes.emplace_back(
        "It may stand in for a workload of the base, which would then go unchecked. If that is "
        "intended, add --accept-changes.");
  } else if (std::ranges::any_of(terms.stores, has_baseline)) {
    gated = gate_against_store(workload, terms.stores, context);
  } else {
    waive_comparisons(gated.report, policy);
  }
  return gated;
}

/// Whether a stored baseline has what `run` has: the same benchmarks, and no more work.
bool is_blessed(const Workload& workload, const Run& run, std::span<const BaselineStore> stores) {
  const auto store = std::ranges::find_if(stores, [&](const auto& one) { return one.has(run); });
  if (store == stores.end() || run.problem) {
    return false;
  }
  const auto disagrees = [](const Check& check) {
    return check.verdict == Verdict::invalid || check.verdict == Verdict::no_baseline ||
           check.undecided == Undecided::implausible_gain;
  };
  try {
    const std::optional<Run> baseline = store->load(run);
    return if_comparable(&baseline.value(), run) != nullptr &&
           std::ranges::none_of(check_budgets(workload.budgets, &*baseline, run, {}), disagrees);
  } catch (const Error&) {
    // A paired gate needs no baseline, so one that is of no use is as good as none.
    return false;
  }
}

/// For a base that ran, or should have.
Gated gate_pair(const Workload& workload, const Run& before, Run run, const SideWatch& watch,
                const BaseTree& base, const Policy& policy) {
  Run judged = run;
  if (!judged.problem) {
    judged.problem = fault_of_base(before, judged, base.name());
  }
  WorkloadReport report = report_on(workload, &before, judged, base, policy);
  if (judged.problem) {
    return {std::move(run), std::move(report)};
  }
  // A failure stands: it shows that the sides differ in something that git does not know of.
  if (base.is_heads_commit() && !watch.saw_uncommitted_difference() &&
      report.outcome != Verdict::regressed) {
    const std::optional<BaselineInfo> paired_with = report.baseline;
    report = report_on(workload, nullptr, judged, base, policy);
    report.baseline = paired_with;
    report.notes.push_back(fmt::format(
        "The base, {}, is the very code of the head, so comparing them proves nothing. Name the "
        "commit that the change builds on, such as HEAD~1 after a push. For a change to the "
        "environment alone, use a stored baseline, or a folder with the old environment.",
        base.name()));
  } else if (!watch.saw_own_files()) {
    report.notes.emplace_back(
        "Neither side was seen to use a file of its own tree, so both may have run the same code.");
  }
  return {std::move(run), std::move(report)};
}

/// Runs the head's setup again, or what the base's installed would outlast the base's tree.
void restore_install(Workload workload, const GateContext& context, WorkloadReport& report) {
  workload.warmup = 0;
  if (const Measurement again(workload, context.out, context.progress, "restore"); again.failed()) {
    report.notes.push_back(fmt::format(
        "The base's setup installed code outside its tree, and yours could not replace it: {}.",
        again.so_far().problem->cause));
  }
}

}  // namespace

Gated gate_against_base(const Workload& workload, BaseTree& base, const PairedTerms& terms,
                        const GateContext& context) {
  const Counterpart counterpart = base.counterpart_of(workload);
  SideWatch watch(base.trees(), {workload, counterpart.workload});
  WatchedSide head(Side::head, workload, watch, context);
  Policy policy = context.policy(head.limits());
  policy.paired = true;
  if (head.failed()) {
    return {head.finish(), report_on(workload, nullptr, head.finish(), base, policy)};
  }
  WatchedSide old(Side::base, counterpart.workload, watch, context);
  take_turns(workload, old, head, policy, context.stop);

  const Run before = old.finish();
  Gated gated;
  if (old.failed() && counterpart.is_new) {
    go_on_alone(workload, head, policy, context.stop);
    gated = gate_alone(workload, head.finish(), counterpart, terms, base, context, policy);
    gated.report.notes.insert(gated.report.notes.begin(),
                              fmt::format("This workload is new, and does not run in {}: {}.",
                                          base.name(), before.problem->cause));
  } else {
    Run run = head.finish();
    policy.accepted = terms.accepted || is_blessed(workload, run, terms.stores);
    gated = gate_pair(workload, before, std::move(run), watch, base, policy);
  }
  std::ranges::copy(counterpart.notes, std::back_inserter(gated.report.notes));
  if (watch.base_replaced_install() && workload.setup) {
    restore_install(workload, context, gated.report);
  }
  return gated;
}

}  // namespace perfgate
