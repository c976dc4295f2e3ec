#include "framework/pipeline/paired/paired_gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "framework/model/masking.hpp"
#include "framework/pipeline/explained_kernels.hpp"
#include "framework/pipeline/measuring_loop.hpp"
#include "framework/pipeline/pace.hpp"
#include "framework/pipeline/paired/watched_source.hpp"
#include "framework/pipeline/stored_gate.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate {
namespace {

Collector start(Side side, const Workload& defined, SideWatch& watch, const GateContext& context) {
  const Workload& workload = watch.workload(side);
  const std::string name = side == Side::base ? "base" : "";
  const Announce announce = announcer(context.progress, workload, name);
  return {workload, watched_source({workload, context.out, name, announce}, defined, side, watch),
          announce};
}

/// A side's use of the other's code may come to light only in the other's turn.
Measurement finish(const Collector& collector, Side side, const SideWatch& watch) {
  Measurement measurement = collector.so_far();
  if (watch.fault(side)) {
    measurement.problem = watch.fault(side);
    mask_secrets(*measurement.problem, Secrets());
  }
  return measurement;
}

std::optional<Problem> fault_of_base(const Measurement& base, const Measurement& head,
                                     const std::string& name) {
  if (head.problem) {
    return std::nullopt;
  }
  if (std::optional<Problem> problem = base.problem) {
    problem->cause = fmt::format("in the base, {}: {}", name, problem->cause);
    return problem;
  }
  if (base.gpu != head.gpu) {
    return Problem{fmt::format("the base ran on {}, and the head on {}", base.gpu, head.gpu),
                   "select one GPU model for both with CUDA_VISIBLE_DEVICES"};
  }
  return std::nullopt;
}

/// `before` is null for a head that stands alone.
WorkloadReport report_against(const BaseTree& base, const Workload& workload,
                              const Measurement* before, const Measurement& after,
                              const Policy& policy) {
  WorkloadReport report =
      report_on(workload.budgets, {before, after, Diff::Taken::in_turns}, policy,
                before != nullptr ? fault_of_base(*before, after, base.name()) : std::nullopt);
  if (report.baseline) {
    report.baseline->file = base.name();
  } else if (report.problem) {
    report.baseline = BaselineInfo{.file = base.name(), .paired = true};
  }
  return report;
}

/// For a new workload that does not run in the base.
Gated gate_alone(const Workload& workload, const Measurement& head, const Counterpart& counterpart,
                 const PairedTerms& terms, const BaseTree& base, const GateContext& context,
                 Policy policy) {
  WorkloadReport report = report_against(base, workload, nullptr, head, policy);
  if (std::ranges::count(report.checks, Verdict::no_baseline, &Check::verdict) == 0) {
    return {head, report};
  }
  if (counterpart.may_replace && !terms.accepted) {
    report.notes.emplace_back(
        "It may stand in for a workload of the base, which would then go unchecked. If that is "
        "intended, add --accept-changes.");
    return {head, report};
  }
  if (std::ranges::any_of(terms.stores,
                          [&](const BaselineStore& store) { return store.has(head); })) {
    return gate_against_store(workload, terms.stores, context);
  }
  policy.is_new = true;
  return {head, report_against(base, workload, nullptr, head, policy)};
}

/// Whether a stored baseline has what `head` has: the same benchmarks, and no more work.
bool is_blessed(const Workload& workload, const Measurement& head,
                std::span<const BaselineStore> stores) {
  const auto store = std::ranges::find_if(stores, [&](const auto& one) { return one.has(head); });
  if (store == stores.end() || head.problem) {
    return false;
  }
  const auto disagrees = [](const Check& check) {
    return check.verdict == Verdict::invalid || check.verdict == Verdict::no_baseline ||
           check.undecided == Undecided::implausible_gain;
  };
  try {
    const Measurement baseline = store->load(head).value();
    const Diff diff(&baseline, head);
    return diff.baseline != nullptr &&
           std::ranges::none_of(check_budgets(workload.budgets, diff, {}), disagrees);
  } catch (const Error&) {
    // A paired gate needs no baseline, so one that is of no use is as good as none.
    return false;
  }
}

/// For a base that ran, or should have.
WorkloadReport report_on_pair(const Workload& workload, const Measurement& before,
                              const Measurement& after, const SideWatch& watch,
                              const BaseTree& base, const PairedTerms& terms,
                              const Policy& policy) {
  WorkloadReport report = report_against(base, workload, &before, after, policy);
  if (const std::optional<Path> file =
          terms.base_was_blessed ? watch.ignored_input() : std::nullopt;
      file && !report.problem) {
    report.problem = {fmt::format("the workload reads {}, which is not in git", file->string())};
  }
  if (report.problem) {
    return report;
  }
  // A failure stands: it shows that the sides differ in something that git does not know of.
  if (!terms.base_was_blessed && base.is_heads_commit() && !watch.saw_uncommitted_difference() &&
      report.outcome != Verdict::regressed) {
    const std::optional<BaselineInfo> paired_with = report.baseline;
    report = report_against(base, workload, nullptr, after, policy);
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
  return report;
}

/// Runs the head's setup again, or what the base's installed would outlast the base's tree.
void restore_install(Workload workload, const GateContext& context, WorkloadReport& report) {
  workload.warmup = 0;
  const DeadlineScope however_late(std::nullopt);
  if (const Collector again(workload, context.out, context.progress, "restore"); again.failed()) {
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
  Collector head = start(Side::head, workload, watch, context);
  Policy policy = context.policy(head.limits());
  if (head.failed()) {
    const Measurement failed = finish(head, Side::head, watch);
    return {failed, report_against(base, workload, nullptr, failed, policy)};
  }
  Collector old = start(Side::base, counterpart.workload, watch, context);
  const Reference in_turns{.base = &old, .seed = std::random_device()()};
  measure(head, in_turns, policy, context.stop, context.later_workloads);
  if (!old.failed()) {
    const std::vector<Pair> slower = slower_kernels(workload, in_turns.diff_with(head), policy);
    old.explain(names_on(&Pair::baseline, slower));
    head.explain(names_on(&Pair::current, slower));
    const bool is_alarmed = needs_origins(workload.budgets, in_turns.diff_with(head), policy);
    if (is_alarmed) {
      if (!can_spare(old.last_run_time() + head.last_run_time(), context.later_workloads)) {
        old.forgo_origin_run();
        head.forgo_origin_run();
      }
      old.locate(nullptr);
    }
    if (is_alarmed || context.stop == Stop::at_max) {
      head.locate(&old.so_far());
    }
  }

  const Measurement before = finish(old, Side::base, watch);
  Gated gated;
  if (before.problem && counterpart.is_new) {
    // For the sake of fixed limits.
    measure(head, {}, policy, context.stop);
    gated = gate_alone(workload, finish(head, Side::head, watch), counterpart, terms, base, context,
                       policy);
    gated.report.notes.insert(gated.report.notes.begin(),
                              fmt::format("This workload is new, and does not run in {}: {}.",
                                          base.name(), before.problem->cause));
  } else {
    gated.measurement = finish(head, Side::head, watch);
    policy.accepted = terms.accepted || is_blessed(workload, gated.measurement, terms.stores);
    gated.report = report_on_pair(workload, before, gated.measurement, watch, base, terms, policy);
  }
  std::ranges::copy(counterpart.notes, std::back_inserter(gated.report.notes));
  if (watch.base_replaced_install() && workload.setup) {
    restore_install(workload, context, gated.report);
  }
  return gated;
}

}  // namespace perfgate
