#include "tests/framework/history/recorded_runs.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "framework/gate/judge.hpp"
#include "tests/framework/pipeline/noise_model.hpp"

namespace perfgate::test {

Measurement RecordedRuns::run(double gemm, double relu, const std::string& machine) {
  Measurement measurement{{.suite = "s",
                           .workload = "w",
                           .gpu = "gpu",
                           .environment = {.driver = "570", .machine = machine},
                           .window = "all"}};
  while (measurement.runs < 3) {
    Sample sample;
    for (const auto& [name, microseconds] : {std::pair("gemm", gemm), {"relu", relu}}) {
      const double time = std::round(1000 * microseconds * (1 + 0.002 * draw_normal(random_)));
      sample.add({subjects::k_kernel, name}, k_time, time);
      sample.add({subjects::k_kernel, name}, k_count, 10);
      sample.add(subject_of(Scope{}), "kernel_time", time);
      sample.add(subject_of(Scope{}), "kernel_count", 10);
    }
    measurement.add(sample);
  }
  return measurement;
}

void RecordedRuns::add(Measurement measurement, int commits_to_add) {
  for (int i = 0; i < commits_to_add; ++i) {
    const std::size_t number = commits.size();
    commits.push_back({fmt::format("{:07x}{:033}", number, 0),
                       fmt::format("2026-{:02}-{:02}", 1 + number / 28, 1 + number % 28),
                       fmt::format("Change {}", number)});
    measurement.revision = {commits.back().id};
    const WorkloadReport report{.checks = check_budgets(budgets, {nullptr, measurement}, {})};
    for (const auto& [path, text] : history::record_files(
             {commits.back().id, {history::summarise(measurement, &report)}}, {measurement})) {
      // Not through write_file, which waits for the disk.
      std::filesystem::create_directories((folder_.path() / path).parent_path());
      std::ofstream(folder_.path() / path) << text;
    }
  }
}

void RecordedRuns::add_times(const std::vector<double>& times, const std::string& machine) {
  for (const double time : times) {
    add(run(time, 100, machine));
  }
}

const history::History& RecordedRuns::read() {
  history_ = std::make_unique<history::History>(
      history::Shelf(folder_.path(), folder_.path().string()), commits,
      [](const Error& error) { ADD_FAILURE() << error.what(); });
  return *history_;
}

WorkloadHistory RecordedRuns::survey(const Measurement* baseline) {
  return history::survey_track(read(), {"s", "w", "gpu"}, baseline, history::Kernels::followed);
}

}  // namespace perfgate::test
