#include "framework/importers/text/local_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/trace_limits.hpp"

namespace perfgate {
namespace {

/// Without the separators of thousands that can be nothing else: spaces and apostrophes.
std::string without_spaces(std::string_view text) {
  std::string number(text);
  if (number.find_first_not_of("0123456789.,") != std::string::npos) {
    for (const char* separator : {" ", "'", "\u00A0", "\u202F", "\u2019"}) {
      number = replace_all(number, separator, "");
    }
  }
  return number;
}

/// What the last mark of `number` shows by itself.
DecimalMark evident_mark(std::string_view number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos || number.find(number[last]) != last) {
    return DecimalMark::none;
  }
  const std::string_view whole = number.substr(0, last).substr(number.starts_with('-') ? 1 : 0);
  const bool may_group = number.size() == last + 4 && !whole.starts_with('0') &&
                         whole.size() <= 3 && parse_digits<int>(whole) &&
                         parse_digits<int>(number.substr(last + 1));
  if (may_group) {
    return DecimalMark::unknown;
  }
  return number[last] == '.' ? DecimalMark::point : DecimalMark::comma;
}

/// Groups have three digits, but in India those before the last have two.
bool is_grouped_properly(std::string_view whole) {
  const std::vector<std::string_view> groups =
      split(whole, whole.find('.') < whole.size() ? '.' : ',');
  return groups.size() == 1 || (groups.back().size() == 3 &&
                                std::all_of(groups.begin() + 1, groups.end(), [](auto group) {
                                  return group.size() == 2 || group.size() == 3;
                                }));
}

}  // namespace

DecimalMark decimal_mark_in(std::string_view text) {
  DecimalMark mark = DecimalMark::unknown;
  for (std::size_t at = 0; (at = text.find_first_of("\";\t", at)) != std::string_view::npos;) {
    ++at;
    const std::string_view field = text.substr(at, text.find_first_of("\";\t\r\n", at) - at);
    if (field.empty() || field.size() > 40 || field.starts_with(',') || field.ends_with(',') ||
        !parse_local_number(field, DecimalMark::point)) {
      continue;
    }
    // Beside decimal commas, ncu writes some figures with a point.
    const DecimalMark shown = evident_mark(without_spaces(field));
    if (shown == DecimalMark::comma) {
      return shown;
    }
    mark = shown == DecimalMark::point ? shown : mark;
  }
  return mark;
}

std::optional<double> parse_local_number(std::string_view text, DecimalMark mark) {
  if (const auto digits = parse_digits<std::uint64_t>(text)) {
    return static_cast<double>(*digits);
  }
  std::string number = without_spaces(text);
  if (const DecimalMark evident = evident_mark(number); evident != DecimalMark::unknown) {
    mark = evident;
  } else if (mark == DecimalMark::unknown) {
    throw Error(
        "", fmt::format("'{}' is ambiguous: its mark may separate thousands", text),
        "use the file as the profiler wrote it, or save it without separators of thousands");
  }
  const std::size_t fraction =
      mark == DecimalMark::none
          ? number.size()
          : std::min(number.rfind(mark == DecimalMark::point ? '.' : ','), number.size());
  std::string plain = number.substr(0, fraction);
  if (!is_grouped_properly(plain)) {
    return std::nullopt;
  }
  std::erase_if(plain, [](char c) { return c == '.' || c == ','; });
  if (fraction < number.size()) {
    plain += '.' + number.substr(fraction + 1);
  }
  double value = 0;
  const auto [end, status] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  const bool is_sound = status == std::errc{} && end == plain.data() + plain.size() &&
                        std::abs(value) <= k_largest_figure;
  return is_sound ? std::optional(value) : std::nullopt;
}

DecimalMark mark_for(const CsvTable& table, DecimalMark mark) {
  return mark == DecimalMark::unknown && table.separator() == ',' ? DecimalMark::point : mark;
}

double local_number(const CsvTable& table, std::string_view heading, DecimalMark mark,
                    double most) {
  const std::optional<double> number = parse_local_number(table.text(heading), mark);
  if (!number || *number < 0 || *number > most) {
    table.reject(heading);
  }
  return *number;
}

std::uint64_t whole_number(const CsvTable& table, std::string_view heading) {
  const double number = local_number(table, heading, DecimalMark::none, 1e15);
  if (number != std::floor(number)) {
    table.reject(heading);
  }
  return static_cast<std::uint64_t>(number);
}

}  // namespace perfgate
