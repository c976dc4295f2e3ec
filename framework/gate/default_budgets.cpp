#include "framework/gate/default_budgets.hpp"

#include <algorithm>
#include <cmath>

#include "framework/gate/case_budgets.hpp"
#include "framework/metrics/metric.hpp"

namespace perfgate {
namespace {

/// Of the workload's time. It is what kernels may add by default.
constexpr double k_material_share = 0.03;

/// The window, unless that is mostly start-up, which must not excuse a doubling of the work.
double working_time(const Measurement& measurement) {
  constexpr double most_per_busy_time = 10;
  // A profiler's summary has no window.
  if (!has_samples(measurement, "wall_time")) {
    return typical_of(measurement, "kernel_time");
  }
  return std::min(typical_of(measurement, "wall_time"),
                  most_per_busy_time * typical_of(measurement, "gpu_busy_time"));
}

/// A whole number with two digits that count.
double rounded_down(double value) {
  const double step = std::pow(10, std::max(0.0, std::floor(std::log10(value)) - 1));
  return std::floor(value / step) * step;
}

Allowance allowance_in(const Measurement& measurement, const Metric& metric) {
  const auto& [allowance, least, cost] = metric.default_budget.value();
  const double amount = std::max(
      least, cost > 0 ? rounded_down(k_material_share * working_time(measurement) / cost) : 0);
  return amount > allowance.amount * typical_of(measurement, metric.name)
             ? Allowance{.amount = amount, .relative = false}
             : allowance;
}

bool holds_beside(const CaseBudgets& cases, const Metric& metric) {
  using enum CaseBudgets::Beside;
  return cases.beside == everything ||
         (cases.beside == all_but_counts && metric.noise != Noise::exact);
}

bool is_wanted(const Metric& metric, const Measurement& before, const Measurement& after) {
  const bool was_measured = has_samples(before, metric.name);
  const bool is_measured = has_samples(after, metric.name);
  // Wall time still covers a loop whose steps can no longer be told apart.
  if (metric.name == "step_time") {
    return was_measured && is_measured;
  }
  // An earlier perfgate's baseline has neither, and steps may come to be found or lost.
  if (metric.needs.has(Activity::tensors)) {
    return was_measured && (is_measured || metric.name == "peak_tensor_memory");
  }
  // Such a figure could only raise false alarms.
  if (const Series* series = find_series(after, metric.name);
      metric.caveat != nullptr && series != nullptr && !series->remark.empty()) {
    return false;
  }
  // Most of a CUDA process's is the libraries that it maps, which differs from machine to machine.
  if (metric.name == "peak_rss" && has_samples(after, "kernel_time")) {
    return false;
  }
  return was_measured || is_measured;
}

}  // namespace

bool leaves_defaults_on(std::span<const Budget> written) {
  const auto is_on_a_scopes_count = [](const Budget& budget) {
    const Metric metric = metric_of(budget);
    return budget.scope != Scope{} && metric.noise == Noise::exact && !metric.is_counter();
  };
  return written.empty() || (std::ranges::all_of(written, is_on_a_scopes_count) &&
                             std::ranges::any_of(written, &Budget::gate));
}

std::vector<Budget> default_budgets(const Measurement* baseline, const Measurement& current) {
  const Measurement& reference = baseline != nullptr ? *baseline : current;
  const CaseBudgets cases = case_budgets(reference, current);
  std::vector<Budget> budgets;
  for (const Metric& metric : all_metrics()) {
    if (metric.default_budget && holds_beside(cases, metric) &&
        is_wanted(metric, reference, current)) {
      budgets.push_back(
          {.metric = std::string(metric.name), .max_increase = allowance_in(reference, metric)});
    }
  }
  // Slower copies show in the window's length, which a profiler's summary lacks.
  if (!has_samples(reference, "wall_time") && has_samples(reference, "kernel_time") &&
      has_samples(reference, "memcpy_time") && has_samples(current, "memcpy_time")) {
    budgets.push_back({.metric = "memcpy_time",
                       .max_increase = Allowance{0.10},
                       .min_change = k_material_share * working_time(reference)});
  }
  budgets.insert(budgets.end(), cases.budgets.begin(), cases.budgets.end());
  return budgets;
}

}  // namespace perfgate
