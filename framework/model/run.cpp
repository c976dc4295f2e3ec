#include "framework/model/run.hpp"

#include <algorithm>

namespace perfgate {

const Series* find_series(const Run& run, std::string_view metric, const Scope& scope) {
  const Series::Key key(scope, metric);
  const auto found = std::ranges::lower_bound(run.series, key, {}, &Series::key);
  return found == run.series.end() || found->key() != key ? nullptr : &*found;
}

bool has_samples(const Run& run, std::string_view metric, const Scope& scope) {
  const Series* series = find_series(run, metric, scope);
  return series != nullptr && !series->samples.empty();
}

const Run* if_comparable(const Run* baseline, const Run& current) {
  return baseline != nullptr && baseline->window == current.window ? baseline : nullptr;
}

}  // namespace perfgate
