#include "framework/history/pooling.hpp"

#include <algorithm>
#include <map>

#include "framework/compare/kernel_pairs.hpp"
#include "framework/compare/per_step.hpp"

namespace perfgate::history {
namespace {

void append_runs(Series& series, const Series& more) {
  series.samples.insert(series.samples.end(), more.samples.begin(), more.samples.end());
  if (more.light) {
    std::vector<double>& light = series.light ? *series.light : series.light.emplace();
    light.insert(light.end(), more.light->begin(), more.light->end());
  }
}

/// `more` is null if the `runs` that are added lack the subject.
void append_runs(Record& record, const Record* more, int runs) {
  for (auto& [quantity, series] : record.figures) {
    const Series* own = more != nullptr ? more->find(quantity) : nullptr;
    if (series.samples.empty()) {
      continue;
    }
    if (own != nullptr && !own->samples.empty()) {
      append_runs(series, *own);
    } else if (if_absent(record.subject) == IfAbsent::zero && !series.from_counter_runs) {
      series.samples.resize(series.samples.size() + runs);
    }
  }
}

/// What each kernel of `first` is in `other`. Empty if their names are all the same, as is usual.
std::map<const Record*, const Record*> counterparts_of_kernels(const Measurement& first,
                                                               const Measurement& other) {
  const std::span<const Record> ours = first.all(subjects::k_kernel);
  const std::span<const Record> theirs = other.all(subjects::k_kernel);
  std::map<const Record*, const Record*> counterparts;
  if (!std::ranges::equal(ours, theirs, {}, &Record::subject, &Record::subject)) {
    for (const Pair& pair : pair_kernels(theirs, ours)) {
      counterparts[pair.current] = pair.baseline;
    }
  }
  return counterparts;
}

}  // namespace

bool measure_alike(const Measurement& one, const Measurement& other) {
  return one.command == other.command && one.env == other.env && one.window == other.window &&
         one.source == other.source && one.definitions == other.definitions &&
         have_like_steps(one, other);
}

Measurement pooled(std::span<const Measurement* const> measurements) {
  const Measurement& first = *measurements.front();
  Measurement pool = first;
  for (const Measurement* more : measurements.subspan(1)) {
    const std::map<const Record*, const Record*> renamed = counterparts_of_kernels(first, *more);
    for (std::size_t i = 0; i < first.records.size(); ++i) {
      const Record& record = first.records[i];
      append_runs(pool.records[i],
                  renamed.contains(&record) ? renamed.at(&record) : more->find(record.subject),
                  more->runs);
    }
    pool.runs += more->runs;
    pool.light_runs += more->light_runs;
    pool.counter_runs += more->counter_runs;
    pool.origin_runs += more->origin_runs;
    if (!pool.origins) {
      pool.origins = more->origins;
    }
  }
  return pool;
}

Series pooled_series(std::span<const Measurement* const> measurements, const Budget& figure) {
  Series pool;
  for (const Measurement* one : measurements) {
    if (!has_samples(*one, figure.metric, figure.scope)) {
      continue;
    }
    const Series& series = *find_series(*one, figure.metric, figure.scope);
    if (pool.samples.empty()) {
      pool = series;
    } else {
      append_runs(pool, series);
    }
  }
  return pool;
}

}  // namespace perfgate::history
