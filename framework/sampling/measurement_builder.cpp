#include "framework/sampling/measurement_builder.hpp"

#include "framework/metrics/metric.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// Well below both the noise of host times and what tracing adds to them.
constexpr double k_most_in_flight = 0.02;

/// Whether the host's clock alone can time it.
bool ends_promptly(std::string_view metric, const Scope& scope, const Measurement& traced) {
  const Record* close = traced.find({subjects::k_close, to_string(scope)});
  const auto is_small = [&](const char* share) {
    return stats::median(close->samples(share)) <= k_most_in_flight;
  };
  return close != nullptr && is_small(k_in_flight) &&
         (metric != "step_time" || is_small(k_host_lead));
}

/// Each light run's wall time with the busy time of a traced run. They are taken in pairs, so that
/// the samples carry the noise of both.
std::vector<double> idle_within(std::vector<double> light_walls,
                                std::span<const double> traced_idle,
                                std::span<const double> traced_wall) {
  for (std::size_t run = 0; run < light_walls.size(); ++run) {
    const std::size_t partner = run % traced_idle.size();
    const double busy = (1 - traced_idle[partner]) * traced_wall[partner];
    light_walls[run] = busy < light_walls[run] ? 1 - busy / light_walls[run] : 0;
  }
  return light_walls;
}

std::optional<std::vector<double>> light_samples(std::string_view name, const Scope& scope,
                                                 const Measurement& traced,
                                                 const Measurement& light) {
  const std::optional<Metric> metric = metric_in(scope.kind, name);
  // The process tree's figures do not depend on the window.
  if (!metric || !metric->suits_light_runs() ||
      (!metric->needs.has(Activity::process) && !ends_promptly(name, scope, traced))) {
    return std::nullopt;
  }
  const bool is_idle = name == "gpu_idle_fraction";
  const std::string_view basis = is_idle ? "wall_time" : name;
  const std::span<const double> seen = samples_of(light, basis, scope);
  if ((light.runs > 0 && seen.empty()) || !has_samples(traced, basis, scope)) {
    return std::nullopt;
  }
  const std::vector values(seen.begin(), seen.end());
  return is_idle ? idle_within(values, samples_of(traced, name, scope),
                               samples_of(traced, basis, scope))
                 : values;
}

}  // namespace

void MeasurementBuilder::add(RunKind kind, const Sample& sample) {
  if (kind == RunKind::counters) {
    counted_.add(sample);
    last_counted_ = sample;
  } else if (kind == RunKind::origins) {
    located_.add(sample);
    located_.origins = sample.origins;
  } else {
    Measurement& own = kind == RunKind::light ? light_ : traced_;
    // Whole runs differ far more than those of a pair do, and would drown them.
    if (sample.turn_steps > 0 && turns_.try_emplace(kind, sample.turn_steps).second) {
      own = {};
    }
    if (sample.voids_turns && turns_.erase(kind) > 0) {
      own = {};
    }
    own.add(sample);
  }
}

Measurement MeasurementBuilder::build() const {
  Measurement all = traced_;
  all.turns = turns_;
  all.light_runs = light_.runs;
  all.counter_runs = counted_.runs;
  // Only a source that has light runs looks at how its window closes.
  if (traced_.find({subjects::k_close}) != nullptr) {
    for (Record& record : all.records) {
      const std::optional<Scope> scope = scope_of(record.subject);
      for (auto& [metric, series] : record.figures) {
        series.light = scope && !series.samples.empty()
                           ? light_samples(metric, *scope, traced_, light_)
                           : std::nullopt;
      }
    }
  }
  for (const Budget& budget : counter_budgets_) {
    const Series* read = find_series(counted_, budget.metric, budget.scope);
    Series& series = all[subject_of(budget.scope)].figures[budget.metric];
    series = read != nullptr && why_uncounted_.empty() ? *read : Series{.missing = why_uncounted_};
    series.from_counter_runs = true;
  }
  attach_counters(all, last_counted_);
  add_origins(all);
  return all;
}

void MeasurementBuilder::add_origins(Measurement& all) const {
  all.origin_runs = located_.runs;
  all.origins = located_.origins;
  all.why_no_origins = all.origins ? "" : why_no_origins_;
  if (located_.runs == 0 || !why_no_origins_.empty()) {
    for (const Budget& budget : module_budgets_) {
      all[subject_of(budget.scope)].figures[budget.metric] = {.missing = why_no_origins_};
    }
    return;
  }
  const auto first =
      all.records.insert(all.records.end(), located_.records.begin(), located_.records.end());
  std::ranges::inplace_merge(all.records, first, {}, &Record::subject);
}

}  // namespace perfgate
