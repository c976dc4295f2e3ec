#include "framework/suite/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>

#include "framework/base/text.hpp"
#include "framework/suite/hints.hpp"

namespace perfgate::suite_file {

WrittenCommand read_command(const Entry& entry) {
  const std::string hint = fmt::format(
      R"(write {} = ["program", "argument"], or one string for the shell)", entry.key());
  if (entry.node().is_string()) {
    return {.words = {entry.text(hint)}, .shell = true};
  }
  if (!entry.node().is_array()) {
    entry.wrong_type("an array or a string", hint);
  }
  WrittenCommand command;
  for (const Entry& element : entry.elements(hint)) {
    command.words.push_back(element.word(hint));
  }
  if (command.words.empty()) {
    fail(entry.value_place(), fmt::format("'{}' is empty", entry.key()), hint);
  }
  return command;
}

std::vector<Text> read_paths(const Entry& entry) {
  const char* const hint =
      R"(write paths = ["train.py", "/src", "!/src/**/*.md"]; without it, the workload always runs)";
  std::vector<Text> paths;
  for (const Entry& element : entry.elements(hint)) {
    const Text& path = paths.emplace_back(element.text(hint));
    if (paths.size() == 1 && path.value.starts_with('!')) {
      fail(path.place, "'!' takes files out of the paths before it, and there are none",
           R"(start with "/" for the whole repository)");
    }
  }
  if (paths.empty()) {
    fail(entry.value_place(), "'paths' is empty", hint);
  }
  return paths;
}

Source read_source(const Entry& entry) {
  const Text name = entry.text(R"(write source = "host")");
  const std::optional<Source> source = k_source_names.find(name.value);
  if (!source) {
    fail(name.place, fmt::format("unknown source '{}'", name.value),
         suggest(name.value, k_source_names.all));
  }
  return *source;
}

bool read_explain(const Entry& entry) {
  constexpr auto hint =
      R"(write counters = "explain" or "off"; to gate on a counter, give it a budget)";
  const Text choice = entry.text(hint);
  if (choice.value != "explain" && choice.value != "off") {
    fail(choice.place, fmt::format("unknown value '{}' for 'counters'", choice.value), hint);
  }
  return choice.value == "explain";
}

RunLimits read_measurements(const Entry& entry) {
  constexpr auto hint = "write runs = 5, or runs = { min = 3, max = 15 }";
  if (!entry.node().is_table()) {
    const int runs = entry.integer(1, k_max_runs, hint);
    return {runs, runs};
  }
  std::optional<int> min;
  std::optional<int> max;
  for (const Entry& end : entry.entries(hint)) {
    if (end.key() != "min" && end.key() != "max") {
      unknown_key(end, std::to_array<std::string_view>({"min", "max"}));
    }
    (end.key() == "min" ? min : max) = end.integer(1, k_max_runs, hint);
  }
  const RunLimits usual;
  const RunLimits runs{.min = min.value_or(std::min(usual.min, max.value_or(usual.max))),
                       .max = max.value_or(std::max(usual.max, min.value_or(usual.min)))};
  if (runs.min > runs.max) {
    fail(entry.value_place(), fmt::format("'runs' has min {} above max {}", runs.min, runs.max),
         "swap or correct them");
  }
  return runs;
}

Nanos read_timeout(const Entry& entry) {
  constexpr auto hint = R"(write a time, such as "5min", or a number of seconds)";
  // Far below the point where adding it to a clock's reading would overflow.
  constexpr Nanos longest = std::chrono::days(365);
  const auto [kind, value] = entry.quantity(hint);
  if (kind != Quantity::Kind::time && kind != Quantity::Kind::plain) {
    fail(entry.value_place(), fmt::format("timeout '{}' is not a time", entry.word(hint).value),
         hint);
  }
  const double nanoseconds = kind == Quantity::Kind::plain ? value * 1e9 : value;
  if (nanoseconds < 1 || nanoseconds > static_cast<double>(longest.count())) {
    fail(entry.value_place(), "'timeout' must be above zero and at most a year", hint);
  }
  return Nanos(std::llround(nanoseconds));
}

void read_env(const Entry& entry, std::map<std::string, Text>& env) {
  constexpr auto hint = R"(write env = { NAME = "value" })";
  for (const Entry& variable : entry.entries(hint)) {
    const std::string& name = variable.key();
    if (name.empty() || name.find_first_of(std::string_view("=\0", 2)) != std::string::npos) {
      fail(variable.key_place(), fmt::format("'{}' cannot name a variable", name), hint);
    }
    // A `timeout` that slid below a [workload.env] header would silently become a variable.
    if (is_workload_key(name) && !entry.node().as_table()->is_inline()) {
      fail(variable.key_place(), fmt::format("'{}' is inside the 'env' table", name),
           fmt::format("{}; for a variable of that name, write env = {{ {} = ... }}",
                       *misplaced_hint(name), name));
    }
    env[name] = variable.word(hint);
  }
}

}  // namespace perfgate::suite_file
