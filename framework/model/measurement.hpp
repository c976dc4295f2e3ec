#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/problem.hpp"
#include "framework/model/provenance.hpp"
#include "framework/model/sample.hpp"

namespace perfgate {

/// One figure: a value for each traced run, or the reason why there is none.
struct Series {
  std::vector<double> samples;
  /// If any process gave no value, why; `samples` is then empty.
  std::string missing;
  /// A value for each light run. Absent where light runs cannot measure this.
  std::optional<std::vector<double>> light;
  /// Whether `samples` are those of counter runs. Before the first, both they and `missing` are
  /// empty.
  bool from_counter_runs = false;
  /// As the latest Figure had them.
  bool extrapolated = false;
  std::string remark;
  /// What a history knows of a figure that was pooled from it, which is not stored: how far the
  /// same code drifts, as the deviation of a logarithm; and whether it broke its `max` or `min`.
  std::optional<double> drift;
  bool was_over_budget = false;

  /// Whether this is the `real_time` of a benchmark that skipped itself.
  bool was_skipped() const { return missing.starts_with(k_skipped); }
  static constexpr std::string_view k_skipped = "the benchmark was skipped";

  bool operator==(const Series&) const = default;
};

/// All that is known of one subject.
struct Record {
  Subject subject;
  /// By quantity.
  std::map<std::string, Series, std::less<>> figures;
  /// As the latest sample with this subject gave them.
  Facts facts;

  /// Each is null or empty if there is no such thing.
  const Series* find(std::string_view quantity) const;
  std::span<const double> samples(std::string_view quantity) const;
  std::string fact(const std::string& name) const;

  bool operator==(const Record&) const = default;
};

/// The typical value of a figure that has a budget, in words for whoever reviews a baseline.
struct BudgetedFigure {
  std::string metric;
  std::string scope;
  std::string value;

  bool operator==(const BudgetedFigure&) const = default;
};

/// The samples of one workload at one revision. A baseline is a stored Measurement.
struct Measurement : Provenance {
  /// The processes measured, of each RunKind.
  int runs = 0;
  int light_runs = 0;
  int counter_runs = 0;
  int origin_runs = 0;
  /// Whether the gate decided before `runs.max`.
  bool stopped_early = false;
  /// If `--max-time` ended it, the `runs.min` that it was to have at least. Not stored.
  std::optional<int> cut_short_of;
  /// The kinds of run that took turns with the other side's, each with the steps of a typical turn.
  /// The Nth such run of each side make a pair. Not stored.
  std::map<RunKind, int> turns;
  /// By kind, the looks that were left out just before the latest, since those runs were taken at
  /// once. Not stored.
  std::map<RunKind, int> spared_looks;

  /// Sorted by subject.
  std::vector<Record> records;
  /// Of the last traced run.
  Illustration illustration;
  /// Of an origin run; or if one was tried in vain, why, with the remedy.
  std::optional<Origins> origins;
  std::string why_no_origins;

  /// Why it was blessed, if the user said.
  std::string reason;
  std::vector<BudgetedFigure> budgeted;
  /// Why `counters = "explain"` gave no counters, with the remedy; else empty.
  std::string why_unexplained;
  /// Set if the workload failed or a run was invalid. It is then never a baseline.
  std::optional<Problem> problem;

  int count(RunKind kind) const;

  /// Makes `sample` one more of its `runs`.
  void add(const Sample& sample);

  /// Null if there is none.
  const Record* find(const Subject& subject) const;
  /// Makes one if there is none, which moves the others.
  Record& operator[](const Subject& subject);
  /// Those of that kind whose names start with `prefix`.
  std::span<const Record> all(const std::string& kind, const std::string& prefix = "") const;

  bool operator==(const Measurement&) const = default;
};

/// The series of `metric` in `scope`, or null.
const Series* find_series(const Measurement& measurement, std::string_view metric,
                          const Scope& scope = {});

/// The values of that series in traced runs; none if it is missing.
std::span<const double> samples_of(const Measurement& measurement, std::string_view metric,
                                   const Scope& scope = {});

/// Whether that series exists and every run gave it a value.
bool has_samples(const Measurement& measurement, std::string_view metric, const Scope& scope = {});

/// Whether it has benchmarks that came from a file of results, and not from under the probe.
bool has_imported_benchmarks(const Measurement& measurement);

/// Its typical value; zero if it is missing.
double typical_of(const Measurement& measurement, std::string_view metric, const Scope& scope = {});

}  // namespace perfgate
