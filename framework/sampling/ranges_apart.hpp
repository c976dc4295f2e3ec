#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/budget.hpp"
#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The ranges of one name, which get checks of their own.
struct RangeApart {
  Scope scope;
  std::string name;
  TraceView view;
  /// Only what checks need, since there may be thousands of names.
  std::set<std::string_view> metrics;
  bool is_test = false;
};

/// Each name in `window` that a budget with `each` matches, and each test that may get a default
/// budget. `budgets` must outlive the result.
std::vector<RangeApart> ranges_apart(const TraceView& window, std::span<const Budget> budgets);

void sample_apart(Sample& sample, std::span<const RangeApart> ranges);

}  // namespace perfgate
