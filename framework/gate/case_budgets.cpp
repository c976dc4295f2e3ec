#include "framework/gate/case_budgets.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "framework/metrics/metric.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

/// A harness with less of the kernel time is a small part of a program that does something else.
constexpr double k_least_harness_share = 0.25;
/// A test may launch each kernel once, and so averages nothing out.
constexpr double k_least_test_change = 20e3;

Budget on_each_benchmark(const char* metric) {
  const DefaultBudget usual = benchmark_metric(metric).default_budget.value();
  return {.metric = metric,
          .scope = {Scope::Kind::benchmark, "*"},
          .max_increase = usual.allowance,
          .min_change = usual.least};
}

std::vector<std::string> tests_of(const Measurement& measurement) {
  std::vector<std::string> names;
  for (const Record& range : measurement.all(subjects::k_ranges)) {
    if (range.facts.contains(k_is_test)) {
      names.push_back(range.fact(k_one_range));
    }
  }
  return names;
}

/// One for each word that their names start with: "test_*", or with unittest's names "test*".
std::vector<Budget> on_each_test(const std::vector<std::string>& tests) {
  std::map<std::string, bool> has_underscore;
  for (const std::string& name : tests) {
    const std::string word =
        name.starts_with("test") ? "test" : name.substr(0, name.find_first_of("_.[ ", 1));
    has_underscore.try_emplace(word, true).first->second &= name.starts_with(word + '_');
  }
  std::vector<Budget> budgets;
  for (const auto& [word, underscore] : has_underscore) {
    Budget& budget = budgets.emplace_back(on_each_benchmark("kernel_time"));
    budget.scope = {Scope::Kind::range, word + (underscore ? "_*" : "*")};
    budget.each = true;
    budget.min_change = k_least_test_change;
  }
  return budgets;
}

}  // namespace

CaseBudgets case_budgets(const Measurement& reference, const Measurement& current) {
  using enum CaseBudgets::Beside;
  if (has_imported_benchmarks(reference) || has_imported_benchmarks(current)) {
    return {{on_each_benchmark("real_time")}, everything};
  }
  const std::vector<std::string> tests = tests_of(reference);
  if (const Record* harness = reference.find({subjects::k_harness})) {
    const auto ran_kernels = [](const Record& benchmark) {
      return std::ranges::any_of(benchmark.samples("kernel_time"), [](double t) { return t > 0; });
    };
    const bool on_gpu = std::ranges::any_of(reference.all(subjects::k_benchmark), ran_kernels);
    const double share = stats::median(harness->samples(k_share)).value_or(1);
    return {{on_each_benchmark(on_gpu ? "kernel_time" : "real_time")},
            !tests.empty() || share >= k_least_harness_share ? nothing : all_but_counts};
  }
  // One test is a program like any other.
  return tests.size() > 1 ? CaseBudgets{on_each_test(tests), nothing} : CaseBudgets{};
}

}  // namespace perfgate
