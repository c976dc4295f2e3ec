#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate::doc {

Blocks trends_section(const Topic& topic) {
  List list;
  const std::vector<Check>& checks = topic.workload.checks;
  for (const CheckTrend& trend : topic.workload.trends) {
    const auto check = std::ranges::find_if(checks, [&](const Check& one) {
      return one.budget.metric == trend.metric && one.budget.scope == trend.scope;
    });
    if (check == checks.end() || !check->current || trend.values.empty()) {
      continue;
    }
    std::vector<double> values = trend.values;
    values.push_back(*check->current);
    const auto [low, high] = std::ranges::minmax(trend.values);
    const std::string least = format_value(low, check->unit);
    const std::string most = format_value(high, check->unit);
    const std::string words = fmt::format(
        " {} in the main branch's last {}, then {}",
        least == most ? least : fmt::format("{} to {}", least, most),
        counted(trend.values.size(), "run"), format_value(*check->current, check->unit));
    list.items.push_back({"trend", code(check_name(*check)) + " " + sparkline(values) + words});
  }
  return {std::move(list)};
}

}  // namespace perfgate::doc
