#include "framework/model/measurement.hpp"

#include <algorithm>
#include <array>

#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

/// Gives `record` its values of run number `runs`. `entry` is empty if that run lacked the subject.
void extend(Record& record, const Sample::Entry& entry, std::size_t runs) {
  const IfAbsent rule = if_absent(record.subject);
  for (const auto& [quantity, figure] : entry.figures) {
    Series& series = record.figures[quantity];
    if (rule == IfAbsent::zero) {
      series.samples.resize(runs - 1);
    }
    if (series.missing.empty() && figure.value) {
      series.samples.push_back(*figure.value);
    } else if (series.missing.empty()) {
      series.missing = figure.missing;
    }
    series.extrapolated = figure.extrapolated;
    series.remark = figure.remark;
  }
  for (auto& [quantity, series] : record.figures) {
    if (rule == IfAbsent::zero) {
      series.samples.resize(runs);
    } else if (rule == IfAbsent::unmeasured && series.samples.size() != runs) {
      series.samples.clear();
      series.missing = series.missing.empty() ? "some runs did not record it" : series.missing;
    }
  }
  if (!entry.facts.empty()) {
    record.facts = entry.facts;
  }
}

}  // namespace

const Series* Record::find(std::string_view quantity) const {
  const auto found = figures.find(quantity);
  return found == figures.end() ? nullptr : &found->second;
}

std::span<const double> Record::samples(std::string_view quantity) const {
  const Series* series = find(quantity);
  return series != nullptr ? series->samples : std::span<const double>();
}

std::string Record::fact(const std::string& name) const {
  return facts.contains(name) ? facts.at(name) : "";
}

int Measurement::count(RunKind kind) const {
  return std::array{runs, light_runs, counter_runs, origin_runs}.at(static_cast<std::size_t>(kind));
}

void Measurement::add(const Sample& sample) {
  std::vector<Record> newcomers;
  for (const auto& [subject, entry] : sample.subjects) {
    if (find(subject) == nullptr) {
      newcomers.push_back({subject});
    }
  }
  const auto first_new = records.insert(records.end(), newcomers.begin(), newcomers.end());
  std::ranges::inplace_merge(records, first_new, {}, &Record::subject);
  ++runs;
  const Sample::Entry nothing;
  for (Record& record : records) {
    const auto given = sample.subjects.find(record.subject);
    extend(record, given != sample.subjects.end() ? given->second : nothing, runs);
  }
  illustration = sample.illustration;
}

const Record* Measurement::find(const Subject& subject) const {
  const auto found = std::ranges::lower_bound(records, subject, {}, &Record::subject);
  return found == records.end() || found->subject != subject ? nullptr : &*found;
}

Record& Measurement::operator[](const Subject& subject) {
  const auto found = std::ranges::lower_bound(records, subject, {}, &Record::subject);
  return found == records.end() || found->subject != subject ? *records.insert(found, {subject})
                                                             : *found;
}

std::span<const Record> Measurement::all(const std::string& kind, const std::string& prefix) const {
  const auto first = std::ranges::lower_bound(records, Subject{kind, prefix}, {}, &Record::subject);
  return {first, std::partition_point(first, records.end(), [&](const Record& record) {
            return record.subject.kind == kind && record.subject.name.starts_with(prefix);
          })};
}

const Series* find_series(const Measurement& measurement, std::string_view metric,
                          const Scope& scope) {
  const Record* record = measurement.find(subject_of(scope));
  return record != nullptr ? record->find(metric) : nullptr;
}

std::span<const double> samples_of(const Measurement& measurement, std::string_view metric,
                                   const Scope& scope) {
  const Series* series = find_series(measurement, metric, scope);
  return series != nullptr ? series->samples : std::span<const double>();
}

bool has_samples(const Measurement& measurement, std::string_view metric, const Scope& scope) {
  return !samples_of(measurement, metric, scope).empty();
}

bool has_imported_benchmarks(const Measurement& measurement) {
  return !measurement.all(subjects::k_benchmark).empty() &&
         measurement.find({subjects::k_harness}) == nullptr;
}

double typical_of(const Measurement& measurement, std::string_view metric, const Scope& scope) {
  const std::span<const double> samples = samples_of(measurement, metric, scope);
  return samples.empty() ? 0 : stats::typical(samples);
}

}  // namespace perfgate
