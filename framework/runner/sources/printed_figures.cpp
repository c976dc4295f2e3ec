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
  const Json object = trim(line).starts_with('{') ? Json::parse(with_nulls_for_non_finite(line),
                                                                nullptr, /*allow_exceptions=*/false)
                                                  : Json();
  if (!object.contains(key)) {
    return std::nullopt;
  }
  const Json& value = object[key];
  return value.is_structured() ? value.type_name()
         : value.is_string()   ? value.get<std::string>()
                               : value.dump();
}

std::optional<std::string> text_matching(const std::regex& regex, const std::string& line) {
  const auto start =
      line.end() - static_cast<std::ptrdiff_t>(std::min(line.size(), k_longest_searched));
  std::optional<std::string> text;
  for (std::sregex_iterator match(start, line.end(), regex); match != std::sregex_iterator();
       ++match) {
    text = match->str(regex.mark_count());
  }
  return text;
}

Figure figure_from(std::string_view text) {
  double value = 0;
  const std::string_view digits = trim(text);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size() &&
      std::abs(value) <= k_largest_figure) {
    return {value};
  }
  return {.missing = fmt::format("the program printed '{}' for it, which is no plain number",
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
  for (const std::string_view coloured : std::views::reverse(lines)) {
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
