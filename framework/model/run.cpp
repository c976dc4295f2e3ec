#include "framework/model/run.hpp"

#include <algorithm>

namespace perfgate {

const Series* find_series(const Run& run, std::string_view metric, const Scope& scope) {
  const Series::Key key(scope, metric);
  const auto found = std::ranges::lower_bound(run.series, key, {}, &Series::key);
  return found == run.series.end() || found->key() != key ? nullptr : &*found;
}

std::span<const Series> benchmark_series(const Run& run, const std::string& prefix) {
  const auto first = std::ranges::lower_bound(run.series, Scope{Scope::Kind::benchmark, prefix}, {},
                                              &Series::scope);
  return {first, std::partition_point(first, run.series.end(), [&](const Series& series) {
            return series.scope.pattern.starts_with(prefix);
          })};
}

std::span<const double> samples_of(const Run& run, std::string_view metric, const Scope& scope) {
  const Series* series = find_series(run, metric, scope);
  return series != nullptr ? series->samples : std::span<const double>();
}

bool has_samples(const Run& run, std::string_view metric, const Scope& scope) {
  return !samples_of(run, metric, scope).empty();
}

const Run* if_comparable(const Run* baseline, const Run& current) {
  return baseline != nullptr && baseline->window == current.window ? baseline : nullptr;
}

}  // namespace perfgate
