#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "framework/gate/judge.hpp"
#include "framework/model/measurement.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate::test {

struct Launches {
  std::string name;
  double count = 0;
  double each = 0;
  /// Zero for a source that gives no shapes.
  std::uint32_t blocks = 0;
};

/// Three processes that each launched these kernels.
inline Measurement launching(const std::vector<Launches>& kernels) {
  double time = 0;
  double count = 0;
  std::vector<Record> records;
  for (const Launches& kernel : kernels) {
    time += kernel.count * kernel.each;
    count += kernel.count;
    records.push_back(kernel_record(kernel.name, std::vector(3, kernel.count * kernel.each),
                                    std::vector(3, kernel.count), {.grid = {.x = kernel.blocks}}));
  }
  Measurement measurement = steady({{"kernel_time", time}, {"kernel_count", count}});
  measurement.source = "probe";
  return with(measurement, records);
}

/// What a gate of that one workload exits with.
inline int exit_of(const WorkloadReport& report) {
  return static_cast<int>(exit_code(report_of({report})));
}

}  // namespace perfgate::test
