#include "framework/suite/figures.hpp"

#include <fmt/format.h>

#include <array>
#include <regex>
#include <utility>

#include "framework/metrics/metric.hpp"
#include "framework/suite/limits.hpp"

namespace perfgate::suite_file {
namespace {

constexpr std::size_t k_longest_regex = 1000;

std::string read_regex(const Entry& entry) {
  constexpr auto hint = R"(write one group around the number: regex = 'first token: ([0-9.]+) ms')";
  const Text text = entry.text(hint);
  if (text.value.size() > k_longest_regex) {
    fail(text.place, "the regex has more than 1,000 bytes", hint);
  }
  try {
    if (const std::size_t groups = std::regex(text.value).mark_count(); groups != 1) {
      fail(text.place, fmt::format("the regex has {} groups", groups),
           fmt::format("{}; any other starts with (?:", hint));
    }
  } catch (const std::regex_error& error) {
    fail(text.place, fmt::format("this is no ECMAScript regex: {}", error.what()), hint);
  }
  return text.value;
}

Budget read_figure(const Entry& entry) {
  if (metric_in(Scope::Kind::whole, entry.key())) {
    fail(entry.key_place(), fmt::format("'{}' is the name of a metric", entry.key()),
         fmt::format(R"(give the figure another name, and json = "{}")", entry.key()));
  }
  Budget budget =
      read_limits(entry, Unit::number, std::to_array<std::string_view>({"json", "regex"}));
  budget.scope.kind = Scope::Kind::figure;
  budget.json_key = entry.key();
  bool is_placed = false;
  for (const Entry& key : entry.entries("")) {
    if (key.key() != "json" && key.key() != "regex") {
      continue;
    }
    if (std::exchange(is_placed, true)) {
      fail(key.key_place(), "a figure has both 'json' and 'regex'", "remove one");
    }
    budget.json_key = key.key() == "json" ? key.text(R"(write json = "tokens_per_s")").value : "";
    budget.regex = key.key() == "regex" ? read_regex(key) : "";
  }
  return budget;
}

}  // namespace

void read_figures(const Entry& table, std::vector<WrittenBudget>& budgets) {
  for (const Entry& entry :
       table.entries("give each figure a header: [workload.figures.tokens_per_s]")) {
    budgets.push_back({read_figure(entry), entry.key_place()});
  }
}

}  // namespace perfgate::suite_file
