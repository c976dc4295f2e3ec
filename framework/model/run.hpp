#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/model/budget.hpp"
#include "framework/model/environment.hpp"
#include "framework/model/events.hpp"
#include "framework/model/excerpt.hpp"
#include "framework/model/problem.hpp"
#include "framework/model/summaries.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

/// How a process is measured.
enum class RunKind {
  /// With everything that the workload's source records.
  traced,
  /// With ranges and windows but no GPU activity, so that the probe does not slow the host.
  light,
  /// With hardware counters, and therefore no times.
  counters,
};
inline constexpr EnumNames<RunKind, 3> k_run_kind_names{{"traced", "light", "counters"}};

/// One metric in one scope: a value for each traced run, or the reason why there is none.
struct Series {
  std::string metric;
  Scope scope;
  std::vector<double> samples;
  /// If any process gave no value, why; `samples` is then empty.
  std::string missing;
  /// A value for each light run. Absent where light runs cannot measure this.
  std::optional<std::vector<double>> light;
  /// Whether `samples` are those of counter runs. Before the first, both they and `missing` are
  /// empty.
  bool from_counter_runs = false;
  /// Whether they stand for more launches than were profiled.
  bool extrapolated = false;
  /// What a reader should know of the samples.
  std::string remark;

  /// Whether this is the `real_time` of a benchmark that skipped itself.
  bool was_skipped() const { return missing.starts_with(k_skipped); }
  static constexpr std::string_view k_skipped = "the benchmark was skipped";

  /// What a Run's series are sorted by.
  using Key = std::tuple<const Scope&, std::string_view>;
  Key key() const { return {scope, metric}; }

  bool operator==(const Series&) const = default;
};

/// One kernel's work inside the window, with an entry for each traced process.
struct KernelSummary {
  /// As the source gave it, mangled or not.
  std::string name;
  /// Total nanoseconds.
  std::vector<double> times;
  std::vector<double> counts;
  /// The shape that took the most time.
  LaunchShape shape;
  /// Hardware counters, for a mean launch, if any were read.
  std::map<std::string, double> counters;

  bool operator==(const KernelSummary&) const = default;
};

/// What stands for the GPU of a workload that needs none, and of one that did not name its own.
inline constexpr const char* k_no_gpu = "host";
inline constexpr const char* k_unknown_gpu = "unknown";

/// Raised whenever a release measures a figure in another way than the one before.
inline constexpr int k_definitions = 2;

/// All measurements of one workload at one revision. A baseline is a stored Run.
struct Run {
  std::string suite;
  std::string workload;
  /// The baseline's folder: the GPU model as a slug, "host" or "unknown".
  std::string gpu;
  /// The file that defines it, as `path_in_project` gives it; empty if unknown.
  std::string suite_file;

  Revision revision;
  Environment environment;
  /// As the suite spells them, without secrets.
  std::string source;
  std::string window;
  std::string command;
  std::map<std::string, std::string> env;
  /// When it was measured, in UTC: "2026-01-31T12:00:00Z".
  std::string date;
  /// Within that second, which orders runs of one date.
  int millisecond = 0;
  /// Why it was blessed, if the user said.
  std::string reason;

  /// The `k_definitions` of the perfgate that measured it.
  int definitions = k_definitions;
  /// The metrics that earlier definitions would have given other values in these runs. Not stored.
  std::set<std::string> redefined;

  /// The processes measured, of each RunKind.
  int runs = 0;
  int light_runs = 0;
  int counter_runs = 0;
  /// How many launches of each kernel and shape those profile; zero if unknown.
  int counter_launches = 0;
  /// Why further ones were thrown away, a phrase for each.
  std::vector<std::string> discards;
  /// What disturbed a run that was kept all the same. Only exact figures then compare.
  std::string tolerated;
  /// How many processes every run left running or asleep when it ended.
  int unfinished = 0;
  /// Whether the gate decided before `runs.max`.
  bool stopped_early = false;
  /// Sorted by scope, then metric.
  std::vector<Series> series;
  /// Sorted by name.
  std::vector<KernelSummary> kernels;
  /// Sorted by `Tally::key`.
  std::vector<Tally> tallies;
  /// Sorted by seat. Empty if the work came from one rank and ran on one device.
  std::vector<RankSummary> ranks;
  /// As the last traced run showed it.
  std::optional<LoaderSummary> loader;
  /// Of the last traced run.
  Illustration timeline;
  /// Why `counters = "explain"` gave no counters, with the remedy; else empty.
  std::string why_unexplained;

  /// Set if the workload failed or a measurement was invalid. Such a Run is never a baseline.
  std::optional<Problem> problem;

  int count(RunKind kind) const {
    if (kind == RunKind::counters) {
      return counter_runs;
    }
    return kind == RunKind::light ? light_runs : runs;
  }
  bool operator==(const Run&) const = default;
};

/// The series of `metric` in `scope`, or null.
const Series* find_series(const Run& run, std::string_view metric, const Scope& scope = {});

/// The series of the benchmarks whose names start with `prefix`.
std::span<const Series> benchmark_series(const Run& run, const std::string& prefix = "");

/// The values of that series in traced runs; none if it is missing.
std::span<const double> samples_of(const Run& run, std::string_view metric,
                                   const Scope& scope = {});

/// Whether that series exists and every run gave it a value.
bool has_samples(const Run& run, std::string_view metric, const Scope& scope = {});

/// `baseline`, unless it is null or of another window than `current`.
const Run* if_comparable(const Run* baseline, const Run& current);

}  // namespace perfgate
