#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/check.hpp"
#include "framework/model/environment.hpp"
#include "framework/model/idle_cause.hpp"
#include "framework/model/illustration.hpp"
#include "framework/model/problem.hpp"
#include "framework/model/seat.hpp"
#include "framework/model/site.hpp"
#include "framework/model/step_marker.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

/// One kernel's part in a change of kernel time. Figures are typical values for one run.
struct KernelChange {
  enum class Kind { slower, faster, added, gone };

  Kind kind = Kind::slower;
  /// The whole demangled name, and a short form for tables.
  std::string name;
  std::string label;
  /// Total nanoseconds and launches; zero on the side where the kernel did not run.
  double baseline_time = 0;
  double current_time = 0;
  double baseline_count = 0;
  double current_count = 0;

  double added_time() const { return current_time - baseline_time; }
  bool operator==(const KernelChange&) const = default;
};
inline constexpr EnumNames<KernelChange::Kind, 4> k_kernel_change_names{
    {"slower", "faster", "new", "gone"}};

/// The kernel-time diff of a workload.
struct KernelDiff {
  /// By time added: the most added first, the most saved last.
  std::vector<KernelChange> changes;
  /// The kernels whose time did not move beyond their noise.
  int unchanged = 0;

  bool operator==(const KernelDiff&) const = default;
};

/// Something other than the code that differs from the baseline, such as the driver or the command.
struct Difference {
  std::string what;
  /// Either is empty if it was not set on that side.
  std::string baseline;
  std::string current;

  bool operator==(const Difference&) const = default;
};

/// A cause of a change.
struct Finding {
  std::string rule;
  /// All that follows as one paragraph, which starts with `headline`.
  std::string summary;

  /// Sentences: what happened, how that is known, and what to do.
  std::string headline;
  std::vector<std::string> evidence;
  std::string next_step;
  /// The part of the added time that it explains; absent if it costs none.
  std::optional<double> share;
  /// Whether it was inferred from a pattern, rather than seen.
  bool likely = false;
  /// The rules that also fired, for what it set off.
  std::vector<std::string> symptoms;
  /// The lines behind it, the heaviest first. Of the texts above, only `summary` names the first.
  std::vector<Site> sites;

  bool operator==(const Finding&) const = default;
};

/// One part of the GPU's idle time, in nanoseconds of a typical traced run.
struct IdleChange {
  IdleCause cause = IdleCause::host;
  /// Empty outside all ranges.
  std::string range;
  double baseline = 0;
  double current = 0;

  bool operator==(const IdleChange&) const = default;
};

/// The typical figures of one rank on one device, by metric.
struct RankChange {
  Seat seat;
  /// Empty if the baseline had no such seat.
  std::map<std::string, double> baseline;
  std::map<std::string, double> current;
  /// Whether it is one of those that hold the others up.
  bool slowest = false;
  /// Empty if it is not known.
  std::string host;
  /// Of one of the slowest: by how many nanoseconds, and if that is known, its `k_doing`.
  double delay = 0;
  std::string doing;

  bool operator==(const RankChange&) const = default;
};

/// What a workload was compared with.
struct BaselineInfo {
  /// For a paired run, the ref or folder.
  std::string file;
  Revision revision;
  std::string date;
  std::string reason;
  int runs = 0;
  /// Whether it was measured in turns with the current side, instead of being stored.
  bool paired = false;
  /// How long before the run it was measured. Absent if that is not known.
  std::optional<int> age_in_commits;
  std::optional<int> age_in_days;

  bool operator==(const BaselineInfo&) const = default;
};

/// The recorded runs of the main branch that a workload was compared with, in place of its
/// baseline.
struct LevelInfo {
  /// As `--history` named it.
  std::string history;
  std::string first_commit;
  std::string last_commit;
  int commits = 0;
  int runs = 0;

  bool operator==(const LevelInfo&) const = default;
};

/// A check's typical value in the last recorded runs of the main branch, the oldest first.
struct CheckTrend {
  std::string metric;
  Scope scope;
  std::vector<double> values;

  bool operator==(const CheckTrend&) const = default;
};

/// The part of a typical run that was measured.
struct WindowInfo {
  /// As a suite spells it.
  std::string spec;
  std::optional<double> wall_time;
  /// Those of one process, and how they were found. Absent if none could be trusted.
  std::optional<int> steps;
  std::optional<StepMarker> marker;
  int warm_up_steps = 0;
  /// Set if the baseline had another number, so that its figures were scaled to `steps`.
  std::optional<int> baseline_steps;

  bool operator==(const WindowInfo&) const = default;
};

struct WorkloadReport {
  std::string suite;
  std::string name;
  /// The GPU model as a slug, "host" or "unknown".
  std::string gpu;
  /// As it was named on the command line; empty if there is no suite.
  std::string suite_file;
  /// `invalid` with a problem, else the worst verdict among the checks that gate.
  Verdict outcome = Verdict::invalid;
  /// The processes measured, how many of those were light, and the time that all this took.
  int runs = 0;
  int light_runs = 0;
  Nanos elapsed{};
  /// Those that read the counters of budgets, which are not among `runs`.
  int counter_runs = 0;
  /// Those that recorded stacks, which are not among them either.
  int origin_runs = 0;
  Environment environment;
  /// Absent if nothing was measured.
  std::optional<WindowInfo> window;
  std::optional<BaselineInfo> baseline;
  /// Equal for runs that had the same stored baseline, whatever they were compared with.
  std::string baseline_identity;
  std::optional<LevelInfo> level;
  /// Of checks that failed, if there is a history.
  std::vector<CheckTrend> trends;
  /// How much longer the window was in traced runs than in light ones, as a fraction.
  std::optional<double> probe_overhead;

  /// Set if the workload failed or a measurement was invalid; there are then no checks.
  std::optional<Problem> problem;
  std::vector<Check> checks;
  /// The main cause first.
  std::vector<Finding> findings;
  /// Empty unless origins were looked for.
  StackTrees stacks;
  /// If findings called for origins and those could not be had, a sentence that says why.
  std::string why_no_origins;
  /// Absent without a baseline, or if neither side has kernels.
  std::optional<KernelDiff> kernels;
  /// All of the idle time, the most added first. Empty without a baseline.
  std::vector<IdleChange> idle;
  /// Sorted by seat. Empty if there is only one.
  std::vector<RankChange> ranks;
  std::vector<Difference> differences;
  /// Advice about the workload as a whole, a sentence each.
  std::vector<std::string> notes;
  /// Of each side's last traced run.
  Illustration illustration;
  Illustration baseline_illustration;

  bool operator==(const WorkloadReport&) const = default;
};

/// A workload that was not run, since the change touches none of its paths. It has no verdict.
struct SkippedWorkload {
  std::string suite;
  std::string name;
  /// The ref that the change was told from.
  std::string since;
  /// Whether it has a budget that gates.
  bool gates = true;

  bool operator==(const SkippedWorkload&) const = default;
};

/// Everything that one invocation decided. Reporters only format it.
struct Report {
  /// The worst outcome of any workload.
  Verdict outcome = Verdict::invalid;
  /// Whether an inconclusive check fails the gate.
  bool strict = false;
  /// The ref whose budgets and baselines counted; empty if those of the tree did.
  std::string baselines_from;
  Revision revision;
  std::vector<WorkloadReport> workloads;
  std::vector<SkippedWorkload> skipped;

  bool operator==(const Report&) const = default;
};

/// What `bless` did with one workload.
struct Blessing {
  /// The baseline that was written; empty if `summary` has a problem.
  std::string file;
  /// Its checks only report: the figures that differ from the baseline that was replaced, or
  /// without one, the main figures.
  WorkloadReport summary;
};

/// The exit codes of every command.
enum class ExitCode { passed = 0, regressed = 1, bad_input = 2, invalid = 3, unchecked = 4 };

/// What `check` alone would exit with, if it gated.
ExitCode exit_code(const Check& check, bool strict);

inline bool stops_gate(const Check& check) {
  return check.budget.gate && exit_code(check, false) != ExitCode::passed;
}

/// What `workload` alone would exit with, but for bad input.
ExitCode exit_code(const WorkloadReport& workload, bool strict);

/// Whether the gate had nothing to judge, because all the workloads that gate were skipped.
bool is_skipped(const Report& report);

/// What the report exits with; `unchecked` if no check gates, unless it `is_skipped`.
ExitCode exit_code(const Report& report);

/// What a command that judges nothing exits with. Each of `results` has a `summary`.
template <typename Result>
ExitCode exit_code(const std::vector<Result>& results) {
  ExitCode code = ExitCode::passed;
  for (const Result& result : results) {
    if (const std::optional<Problem>& problem = result.summary.problem) {
      if (problem->bad_input) {
        return ExitCode::bad_input;
      }
      code = ExitCode::invalid;
    }
  }
  return code;
}

/// The checks in `report` that gate.
int gating_checks(const Report& report);

}  // namespace perfgate
