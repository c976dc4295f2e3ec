#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/shape_text.hpp"

namespace perfgate::test {

inline Series& series_in(Measurement& measurement, const std::string& metric,
                         const Scope& scope = {}) {
  return measurement[subject_of(scope)].figures[metric];
}

/// Adds the same value for each of three processes.
inline void add_steady(Measurement& measurement, const Scope& scope,
                       const std::map<std::string, double>& values) {
  for (const auto& [metric, value] : values) {
    series_in(measurement, metric, scope).samples = {value, value, value};
  }
}

/// Three processes that each gave the same values.
inline Measurement steady(const std::map<std::string, double>& values) {
  Measurement measurement{{.window = "all"}, 3};
  add_steady(measurement, {}, values);
  return measurement;
}

inline Record kernel_record(const std::string& name, const std::vector<double>& times,
                            const std::vector<double>& counts, const LaunchShape& shape = {}) {
  return {{subjects::k_kernel, name},
          {{k_time, {times}}, {k_count, {counts}}},
          {{k_shape, to_string(shape)}}};
}

inline Measurement with(Measurement measurement, const std::vector<Record>& records) {
  for (const Record& record : records) {
    measurement[record.subject] = record;
  }
  return measurement;
}

}  // namespace perfgate::test
