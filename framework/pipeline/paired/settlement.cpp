#include "framework/pipeline/paired/settlement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/compare/setup_differences.hpp"
#include "framework/gate/changed_speed.hpp"
#include "framework/gate/other_machine.hpp"
#include "framework/pipeline/paired/paired_gate.hpp"
#include "framework/system/commits.hpp"

namespace perfgate {
namespace {

/// Empty if its commit is what was blessed. Whatever has changed outside git would be on both
/// sides.
std::string why_commit_cannot_stand_in(const Workload& workload, const Diff& diff) {
  const Revision& revision = diff.baseline->revision;
  if (revision.commit.empty() || revision.dirty) {
    return "it was blessed with edits that were not committed, or outside git";
  }
  if (!library_differences(*diff.baseline, diff.current).empty()) {
    return "it was blessed with other versions of its libraries";
  }
  if (!find_commit(workload.folder, revision.commit)) {
    return fmt::format("this clone lacks it; 'git fetch origin {}' gets it", revision.commit);
  }
  return "";
}

bool runs_as_blessed(const Workload& base, const Measurement& baseline) {
  std::map<std::string, std::string> env;
  for (const auto& [name, setting] : base.env) {
    env[name] = setting.shown;
  }
  return base.command.shown == baseline.command && env == baseline.env;
}

/// A sentence on the first check for which the baseline's commit is no longer what was `blessed`.
std::string gap_to_blessing(std::span<const Check> paired, std::span<const Check> blessed) {
  for (const Check& then : blessed) {
    const auto now = std::ranges::find(paired, then.budget, &Check::budget);
    if (stops_gate(then) && then.baseline && now != paired.end() && now->baseline &&
        !stops_gate(*now)) {
      return fmt::format(
          " Its {} is {} now, and was {} when it was blessed, which either the machine or "
          "something outside git has done.",
          then.budget.metric, format_value(*now->baseline, then.unit),
          format_value(*then.baseline, then.unit));
    }
  }
  return "";
}

}  // namespace

Settlement::Settlement(const Workload& workload, const Measurement* baseline,
                       const Measurement& current, const Policy& policy)
    : workload_(&workload), baseline_(baseline) {
  const Diff diff(baseline, current);
  const auto leans = [&](const Check& check) { return leans_on_machine(check, diff); };
  if (diff.separation == Separation::other_machine && workload.source != Source::traces &&
      !diff.current.problem &&
      std::ranges::any_of(check_budgets(workload.budgets, diff, policy), leans)) {
    check_out(diff, "baseline is from another machine");
  }
}

void Settlement::reconsider(const Diff& diff, const Policy& policy) {
  const auto hangs = [&](const Check& check) { return hangs_on_speed(check, diff); };
  if (why_.empty() && !diff.current.problem &&
      std::ranges::any_of(check_budgets(workload_->budgets, diff, policy), hangs)) {
    check_out(diff, "baseline was measured at other speeds of this machine");
  }
}

void Settlement::check_out(const Diff& diff, std::string why) {
  const Workload& workload = *workload_;
  why_ = std::move(why);
  why_not_ = why_commit_cannot_stand_in(workload, diff);
  if (!why_not_.empty()) {
    return;
  }
  try {
    const Counterpart counterpart =
        base_.emplace("the baseline", baseline_->revision.commit, std::vector{workload})
            .counterpart_of(workload);
    if (counterpart.is_new || !runs_as_blessed(counterpart.workload, *baseline_)) {
      why_not_ = "here it would run with another command or variables than were blessed";
    }
  } catch (const Error& error) {
    why_not_ = error.cause();
  }
  if (!why_not_.empty()) {
    base_.reset();
  }
}

std::optional<Gated> Settlement::settle(const Diff& diff, const Policy& policy,
                                        const GateContext& context) {
  if (!base_ || diff.current.problem ||
      std::ranges::any_of(check_budgets(workload_->budgets, diff, policy), [&](const Check& check) {
        return stops_gate(check) && !leans_on_machine(check, diff) && !hangs_on_speed(check, diff);
      })) {
    return std::nullopt;
  }
  context.progress(*workload_, fmt::format("the {}, so its commit is measured here", why_));
  Gated paired = gate_against_base(*workload_, *base_, {.base_was_blessed = true}, context);
  if (paired.report.problem) {
    why_not_ = paired.report.problem->cause;
    return std::nullopt;
  }
  if (std::ranges::any_of(paired.report.checks, [](const Check& check) {
        return check.verdict == Verdict::no_baseline;
      })) {
    why_not_ = "it lacks a figure that has a budget";
    return std::nullopt;
  }
  // More than any machine explains, with both sides slow, comes from outside git.
  const Diff stored(baseline_, paired.measurement);
  const std::vector<Check> blessed = check_budgets(workload_->budgets, stored, policy);
  if (exit_code(paired.report, false) == ExitCode::passed &&
      std::ranges::any_of(blessed,
                          [&](const Check& check) { return fails_at_any_speed(check, stored); })) {
    why_not_ = "it is itself far slower here than when it was blessed";
    return std::nullopt;
  }
  const std::string commit = short_id(baseline_->revision.commit);
  paired.report.baseline->file = commit;
  paired.report.notes.insert(
      paired.report.notes.begin(),
      fmt::format(
          "The {}, so its commit, {}, was measured here, and these figures are against that.{}",
          why_, commit, gap_to_blessing(paired.report.checks, blessed)));
  return paired;
}

void Settlement::annotate(WorkloadReport& report) const {
  if (!why_not_.empty()) {
    report.notes.push_back(
        fmt::format("The {}, and its commit could not settle the host times: {}.", why_, why_not_));
  }
}

}  // namespace perfgate
