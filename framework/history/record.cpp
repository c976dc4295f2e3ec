#include "framework/history/record.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "framework/compare/per_step.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/formats/summary_file.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"
#include "framework/system/commits.hpp"

namespace perfgate::history {
namespace {

/// Git rewrites each folder that a commit touches, so none may grow large.
std::string stem_of(const RecordName& name) {
  return fmt::format("{}/{}-{}", name.commit.substr(0, 2), name.commit, name.checksum);
}

/// With their samples only where the measurement has no series for them.
std::vector<Check> figures_to_follow(const Measurement& measurement, const WorkloadReport* report) {
  std::vector<Check> checks = report != nullptr ? report->checks : std::vector<Check>();
  for (const BudgetedFigure& figure : measurement.budgeted) {
    checks.push_back({{figure.metric, parse_scope(figure.scope).value_or(Scope{})}});
    checks.back().budget.gate = false;
  }
  for (const Metric& metric : all_metrics()) {
    if (metric.default_budget) {
      checks.push_back({{.metric = std::string(metric.name), .gate = false}});
    }
  }
  return checks;
}

}  // namespace

std::optional<RecordName> RecordName::of(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  const std::size_t dash = std::min(file.find('-'), file.size());
  constexpr std::size_t checksum_digits = 8;
  RecordName name{std::string(file.substr(0, dash)),
                  std::string(file.substr(std::min(dash + 1, file.size()), checksum_digits))};
  const bool is_sound = is_commit_id(name.commit) &&
                        name.checksum.find_first_not_of("0123456789abcdef") == std::string::npos &&
                        name.summary_path() == path;
  return is_sound ? std::optional(std::move(name)) : std::nullopt;
}

std::string RecordName::summary_path() const {
  return fmt::format("{}/{}.tsv", k_summaries, stem_of(*this));
}

std::string RecordName::measurement_path(std::size_t workload) const {
  return fmt::format("runs/{}/{}.json", stem_of(*this), workload + 1);
}

std::span<const double> usual_samples(const Series& series) {
  return series.light && !series.light->empty() ? *series.light : series.samples;
}

std::string date_of(const Provenance& measurement) {
  return fmt::format("{}.{:03}Z", measurement.date.substr(0, measurement.date.rfind('Z')),
                     measurement.millisecond);
}

std::string machine_of(const Provenance& measurement) {
  const Environment& it = measurement.environment;
  return checksum_of(fmt::format("{}/{}/{}", it.machine, it.cpu, it.cpu_count));
}

std::string baseline_identity(const Provenance& baseline) {
  return checksum_of(date_of(baseline) + baseline.revision.commit);
}

WorkloadSummary summarise(const Measurement& measurement, const WorkloadReport* report) {
  WorkloadSummary summary{measurement.suite,
                          measurement.workload,
                          measurement.gpu,
                          {date_of(measurement), machine_of(measurement)}};
  summary.run.baseline = report != nullptr ? report->baseline_identity : "";
  if (compare_per_step(measurement, measurement)) {
    summary.run.steps = steps_of(measurement).value_or(0);
  }
  const std::shared_ptr<const Measurement> scaled = scaled_to_steps(measurement, measurement);
  std::set<std::pair<std::string, Scope>> seen;
  for (Check& check : figures_to_follow(measurement, report)) {
    Budget& budget = check.budget;
    summary.run.doubted |= budget.gate && check.undecided == Undecided::implausible_gain;
    const Series* series = find_series(scaled ? *scaled : measurement, budget.metric, budget.scope);
    const std::vector<double> samples =
        stats::without_outliers(series != nullptr ? usual_samples(*series)
                                                  : std::span<const double>(check.current_samples));
    if (!samples.empty() && seen.emplace(budget.metric, budget.scope).second) {
      const double error = stats::standard_deviation(samples).value_or(0) /
                           std::sqrt(static_cast<double>(samples.size()));
      const double value = *stats::mean(samples);
      const bool is_over = value > budget.max.value_or(value) || value < budget.min.value_or(value);
      summary.figures.push_back({std::move(budget), value, error, is_over});
    }
  }
  return summary;
}

std::vector<NamedText> record_files(const RunSummary& summary,
                                    std::vector<Measurement> measurements) {
  std::string text = format_summary(summary);
  const RecordName name{summary.commit, checksum_of(text)};
  std::vector<NamedText> files;
  for (Measurement& measurement : measurements) {
    // It would be most of the record, and nothing here draws it.
    measurement.illustration = {};
    files.push_back({name.measurement_path(files.size()), format_baseline(measurement)});
  }
  files.push_back({name.summary_path(), std::move(text)});
  return files;
}

}  // namespace perfgate::history
