#include "framework/gate/cut_traces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "framework/base/text.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/model/suite.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate {
namespace {

/// Of the kernel time.
constexpr double k_material_cut = 0.01;

/// Of a typical run, on the baseline's side and then on the current one.
std::pair<double, double> calls_to(std::string_view purpose, const Diff& diff) {
  const auto is_of_it = [&](const Pair& calls) { return calls.name() == purpose; };
  const auto [before, after] =
      diff.totals(std::views::filter(diff.pairs(subjects::k_call), is_of_it), k_count);
  return {stats::typical(before), stats::typical(after)};
}

/// The least time that so many of the launches take which `whole` has, and `cut` has not.
double least_time_of(double launches, PairSide whole, PairSide cut, const Diff& diff) {
  std::vector<std::pair<double, double>> each_and_count;
  for (const Pair& kernel : diff.kernels()) {
    const KernelWork all = typical_work(kernel.*whole);
    if (const double more = all.count - typical_work(kernel.*cut).count; more > 0) {
      each_and_count.emplace_back(all.time / all.count, more);
    }
  }
  std::ranges::sort(each_and_count);
  double time = 0;
  for (const auto& [each, count] : each_and_count) {
    time += each * std::clamp(launches, 0.0, count);
    launches -= count;
  }
  return time;
}

}  // namespace

std::optional<Problem> cut_kernels(const Diff& diff) {
  // The probe accounts for every launch, and a graph's kernels have no calls of their own.
  if (diff.baseline == nullptr || diff.current.source == k_source_names.of(Source::probe) ||
      !has_samples(*diff.baseline, "kernel_count") || !has_samples(diff.current, "kernel_count") ||
      calls_to("graph launch", diff) != std::pair(0.0, 0.0)) {
    return std::nullopt;
  }
  const auto [called_before, called] = calls_to("launch", diff);
  const double newly_cut =
      std::max(0.0, called - typical_of(diff.current, "kernel_count")) -
      std::max(0.0, called_before - typical_of(*diff.baseline, "kernel_count"));
  const bool is_current = newly_cut > 0;
  const double time = is_current ? least_time_of(newly_cut, &Pair::baseline, &Pair::current, diff)
                                 : least_time_of(-newly_cut, &Pair::current, &Pair::baseline, diff);
  const double share = time / typical_of(is_current ? *diff.baseline : diff.current, "kernel_time");
  if (!(share > k_material_cut)) {
    return std::nullopt;
  }
  return Problem{
      fmt::format("the {} traces lack the kernels of {}, which on the other side take {} of the "
                  "kernel time",
                  is_current ? "current" : "baseline's",
                  counted(std::lround(std::ceil(std::abs(newly_cut))), "launch call"),
                  format_value(share, Unit::fraction)),
      "record them again, and synchronise the device before the profiler starts and stops"};
}

}  // namespace perfgate
