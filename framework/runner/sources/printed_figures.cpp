#include "framework/runner/sources/printed_figures.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <ranges>
#include <regex>

#include "framework/base/text.hpp"
#include "framework/formats/json.hpp"
#include "framework/formats/trace_limits.hpp"
#include "framework/runner/process/log_writer.hpp"

namespace perfgate {
namespace {

/// std::regex takes stack in proportion to what it searches.
constexpr std::size_t k_longest_searched = 2000;

/// What stands for the figure in `line`, if anything does.
std::optional<std::string> text_under(const std::string& key, std::string_view line) {
  if (!trim(line).starts_with('{')) {
    return std::nullopt;
  }
  const Json object =
      Json::parse(with_nulls_for_non_finite(line), nullptr, /*allow_exceptions=*/false);
  if (object.contains(key)) {
    const Json& value = object[key];
    return value.is_number() ? value.dump()
                             : std::string(value.is_string() ? value.get<std::string>() : line);
  }
  // An earlier line must not stand in for one that was garbled.
  const bool is_garbled =
      object.is_discarded() && line.find('"' + key + '"') != std::string_view::npos;
  return is_garbled ? std::optional<std::string>(line) : std::nullopt;
}

/// Whether a group that caught `text` cut it out of a longer number, such as 1.2e+06 or 1,200.
bool is_part_of_number(const std::string& before, const std::string& text,
                       const std::string& after) {
  static const std::regex leads(R"(\d(\.|[eE][+-]?)?$)");
  static const std::regex trails(R"(^([eE][+-]?\d|,\d{3}(?!\d)))");
  static const std::regex thousands(R"(\d,\d{3}(\.\d*)?$)");
  return std::regex_search(before, leads) || std::regex_search(after, trails) ||
         (before.ends_with(',') && std::regex_search(before + text, thousands));
}

std::optional<std::string> text_matching(const std::regex& regex, const std::string& whole) {
  const std::string line = whole.substr(whole.size() - std::min(whole.size(), k_longest_searched));
  std::smatch last;
  for (std::sregex_iterator match(line.begin(), line.end(), regex); match != std::sregex_iterator();
       ++match) {
    last = *match;
  }
  if (last.empty()) {
    return std::nullopt;
  }
  const std::ssub_match& group = last[1];
  return is_part_of_number({line.begin(), group.first}, group.str(), {group.second, line.end()})
             ? line
             : group.str();
}

Figure figure_from(std::string_view text) {
  double value = 0;
  const std::string_view digits = trim(text);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size() &&
      std::abs(value) <= k_largest_figure) {
    return {value};
  }
  return {.missing = fmt::format("the program printed '{}', which gives no plain number for it",
                                 ellipsize(text, 40))};
}

}  // namespace

Figure printed_figure(const Budget& budget, std::string_view log) {
  // What stands before a gap may have been printed again within it.
  const std::size_t gap = log.rfind(LogWriter::k_gap);
  const std::regex regex(budget.regex);
  // A progress bar ends its lines with a carriage return.
  const std::vector<std::string_view> lines =
      split_at_any(log.substr(gap == std::string_view::npos ? 0 : gap), "\r\n");
  for (std::string_view coloured : std::views::reverse(lines)) {
    // What the program prints next lands on the line of its bar.
    const auto at = static_cast<std::size_t>(coloured.data() - log.data());
    if (budget.regex.empty() && at > 0 && log[at - 1] == '\r') {
      coloured.remove_prefix(std::min(coloured.find('{'), coloured.size()));
    }
    const std::string line = printable(coloured);
    if (const std::optional<std::string> text =
            budget.regex.empty() ? text_under(budget.json_key, line) : text_matching(regex, line)) {
      return figure_from(*text);
    }
  }
  return {
      .missing = fmt::format(
          "no line {} {}",
          gap == std::string_view::npos ? "of the output" : "in the end of the output that is kept",
          budget.regex.empty() ? fmt::format("is a JSON object with the key '{}'", budget.json_key)
                               : fmt::format("matches '{}'", budget.regex))};
}

}  // namespace perfgate
