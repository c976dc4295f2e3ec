#include "framework/history/kernel_trends.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "framework/compare/diff.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/stats/outliers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::history {
namespace {

/// Kernels are in no summary, so each run costs the reading of its whole measurement.
constexpr std::size_t k_most_kernel_runs = 60;
constexpr std::size_t k_most_kernels = 200;

/// What the heaviest are to be called, by their raw names.
std::map<std::string, std::string> labels_of_heaviest(const Measurement& measurement) {
  std::vector<const Record*> kernels;
  for (const Record& kernel : measurement.all(subjects::k_kernel)) {
    kernels.push_back(&kernel);
  }
  std::ranges::stable_sort(kernels, std::greater<>(),
                           [](const Record* kernel) { return typical_work(kernel).time; });
  kernels.resize(std::min(kernels.size(), k_most_kernels));
  std::map<std::string, std::string> labels;
  std::set<std::string> taken;
  for (const Record* kernel : kernels) {
    const std::string& name = kernel->subject.name;
    const std::string label = readable_name(name);
    labels[name] = taken.insert(label).second ? label : demangle(name);
  }
  return labels;
}

}  // namespace

Track kernel_track(const History& history, const Track& track) {
  std::set<std::size_t> runs;
  for (std::size_t run = track.runs.size(); run-- > 0 && runs.size() < k_most_kernel_runs;) {
    runs.insert(run);
  }
  const Measurements read = history.measurements(track, runs);
  Track kernels;
  if (read.empty()) {
    return kernels;
  }
  const Measurement& newest = read.rbegin()->second;
  const std::map<std::string, std::string> labels = labels_of_heaviest(newest);
  for (const auto& [place, measurement] : read) {
    const Diff diff(&measurement, newest);
    std::vector<FigureSummary> figures;
    for (const Pair& pair : diff.kernels()) {
      if (pair.on_both_sides() && labels.contains(pair.name())) {
        const std::span<const double> times = pair.baseline->samples(k_time);
        figures.push_back({{.metric = "kernel_time",
                            .scope = {Scope::Kind::kernel, labels.at(pair.name())},
                            .gate = false},
                           stats::typical(times),
                           stats::standard_deviation(times).value_or(0) /
                               std::sqrt(static_cast<double>(times.size()))});
      }
    }
    TrackedRun run = track.runs[place];
    // The diff has scaled its sums to the newest run's steps.
    run.steps = 0;
    kernels.append(std::move(run), std::move(figures));
  }
  return kernels;
}

}  // namespace perfgate::history
