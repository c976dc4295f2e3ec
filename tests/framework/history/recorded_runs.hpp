#pragma once

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "framework/history/history.hpp"
#include "framework/history/survey.hpp"

namespace perfgate::test {

/// A history of one workload in a folder, on made-up commits.
class RecordedRuns {
 public:
  /// Three processes whose kernels `gemm` and `relu` take so many microseconds, 0.2% apart.
  Measurement run(double gemm, double relu = 100, const std::string& machine = "a");

  /// Records `measurement` for so many further commits, as gated under `budgets`.
  void add(Measurement measurement, int commits_to_add = 1);
  /// Records a new `run` for each time of `gemm`.
  void add_times(const std::vector<double>& times, const std::string& machine = "a");

  /// Reads it anew. No file may be damaged.
  const history::History& read();
  WorkloadHistory survey(const Measurement* baseline = nullptr);

  std::vector<Budget> budgets{{.metric = "kernel_time", .max_increase = Allowance{0.03}}};
  std::vector<Commit> commits;

 private:
  TemporaryFolder folder_;
  std::mt19937 random_{1};
  std::unique_ptr<history::History> history_;
};

}  // namespace perfgate::test
