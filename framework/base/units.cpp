#include "framework/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

struct Suffix {
  std::string_view text;
  Quantity::Kind kind;
  double factor;
};

using Kind = Quantity::Kind;
constexpr double k_kibi = 1024;

constexpr auto k_suffixes = std::to_array<Suffix>({
    {"", Kind::plain, 1},
    {"%", Kind::percent, 1},
    {"pp", Kind::points, 1},
    {"ns", Kind::time, 1},
    {"us", Kind::time, 1e3},
    {"\u00b5s", Kind::time, 1e3},  // micro sign
    {"\u03bcs", Kind::time, 1e3},  // Greek mu
    {"ms", Kind::time, 1e6},
    {"s", Kind::time, 1e9},
    {"sec", Kind::time, 1e9},
    {"second", Kind::time, 1e9},
    {"seconds", Kind::time, 1e9},
    {"m", Kind::time, 60e9},
    {"min", Kind::time, 60e9},
    {"minute", Kind::time, 60e9},
    {"minutes", Kind::time, 60e9},
    {"h", Kind::time, 3600e9},
    {"hour", Kind::time, 3600e9},
    {"hours", Kind::time, 3600e9},
    {"b", Kind::size, 1},
    {"bytes", Kind::size, 1},
    {"kb", Kind::size, 1e3},
    {"mb", Kind::size, 1e6},
    {"gb", Kind::size, 1e9},
    {"tb", Kind::size, 1e12},
    {"kib", Kind::size, k_kibi},
    {"mib", Kind::size, k_kibi* k_kibi},
    {"gib", Kind::size, k_kibi* k_kibi* k_kibi},
    {"tib", Kind::size, k_kibi* k_kibi* k_kibi* k_kibi},
    {"mj", Kind::energy, 1e-3},
    {"j", Kind::energy, 1},
    {"kj", Kind::energy, 1e3},
    {"wh", Kind::energy, 3600},
    {"kwh", Kind::energy, 3600e3},
});

/// Drops digit separators and the no-break spaces that come with pasted text.
std::string without_padding(std::string_view text) {
  std::string result(text);
  for (const std::string_view padding : {"\u00a0", "\u202f", "\u2009"}) {
    result = replace_all(result, padding, " ");
  }
  std::erase(result, '_');
  return std::string(trim(result));
}

std::string three_digits(double value, std::span<const std::string_view> units) {
  std::size_t unit = 0;
  while (std::abs(value) >= 999.5 && unit + 1 < units.size()) {
    value /= 1000;
    ++unit;
  }
  const double size = std::abs(value);
  const bool whole = size >= 99.95 || (unit == 0 && value == std::round(value));
  const int decimals = size >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f} {}", value, whole ? 0 : decimals, units[unit]);
}

std::string with_separators(double value) {
  std::string text = fmt::format("{:.{}f}", std::abs(value), value == std::round(value) ? 0 : 1);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return value < 0 ? "-" + text : text;
}

/// Hundredths with as many decimals as it takes to show that the value is not zero.
std::string hundredths(double fraction, std::string_view suffix) {
  const double value = fraction * 100;
  if (value == 0) {
    return fmt::format("0{}", suffix);
  }
  const double zeros = std::isfinite(value) ? -std::floor(std::log10(std::abs(value))) : 0;
  const int decimals = std::clamp(static_cast<int>(zeros), 1, 9);
  return fmt::format("{:.{}f}{}", value, decimals, suffix);
}

}  // namespace

Quantity parse_quantity(std::string_view text) {
  const std::string cleaned = without_padding(text);
  const char* const begin = cleaned.data() + (cleaned.starts_with('+') ? 1 : 0);
  const char* const end = cleaned.data() + cleaned.size();

  double number = 0;
  const auto [rest, status] = std::from_chars(begin, end, number);
  if (status != std::errc{} || !std::isfinite(number)) {
    throw Error("", fmt::format("'{}' does not start with a number", text),
                R"(write a number and a unit, such as "5%", "2 ms" or "120 MB")");
  }
  if (number < 0) {
    throw Error("", fmt::format("'{}' is negative", text), "write the amount without a sign");
  }
  const std::string unit = lower_case(trim({rest, end}));
  if (unit.starts_with(',')) {
    throw Error("", fmt::format("the comma in '{}' is ambiguous", text),
                "write decimals with a point (1.5) and thousands without a comma (1500)");
  }
  if (trim({rest, end}) == "MJ") {
    throw Error("", fmt::format("'{}' could mean megajoules or millijoules", text),
                "write kJ for large amounts, and mJ for small ones");
  }
  const bool is_rate = unit.ends_with("/s");
  const auto* suffix =
      std::ranges::find(k_suffixes, unit.substr(0, unit.size() - (is_rate ? 2 : 0)), &Suffix::text);
  if (suffix == k_suffixes.end() || (is_rate && suffix->kind != Kind::size)) {
    throw Error("", fmt::format("unknown unit '{}' in '{}'", trim({rest, end}), text),
                "units are ns, us, ms, s, min, h; B, kB, MB, GB, TB, KiB, MiB, GiB, TiB, each also "
                "with /s; "
                "mJ, J, kJ, Wh, kWh; % and pp");
  }
  if (suffix->kind == Kind::percent || suffix->kind == Kind::points) {
    return {suffix->kind, number / 100};
  }
  // 1.005 kB is 1005 bytes, not the 1004.9999999999999 that would fail a budget met exactly.
  const double value = suffix->factor > 1 ? std::round(number * suffix->factor * 1000) / 1000
                                          : number / (1 / suffix->factor);
  if (!std::isfinite(value)) {
    throw Error("", fmt::format("'{}' is too large", text), "check its exponent and its unit");
  }
  return {is_rate ? Kind::rate : suffix->kind, value};
}

Nanos parse_duration(std::string_view text) {
  // Three years, which can be added to any clock.
  constexpr double longest = 1e17;
  const auto [kind, value] = parse_quantity(text);
  if (value == 0 || (kind != Kind::plain && kind != Kind::time)) {
    throw Error("", fmt::format("'{}' is no length of time", text),
                "write seconds, or a time such as 10min");
  }
  return Nanos(std::llround(std::min(kind == Kind::plain ? value * 1e9 : value, longest)));
}

std::string format_value(double value, Unit unit) {
  static constexpr auto times = std::to_array<std::string_view>({"ns", "\u00b5s", "ms", "s"});
  static constexpr auto sizes = std::to_array<std::string_view>({"B", "kB", "MB", "GB", "TB"});
  static constexpr auto energies = std::to_array<std::string_view>({"mJ", "J", "kJ"});
  switch (unit) {
    case Unit::nanoseconds: return three_digits(value, times);
    case Unit::bytes: return three_digits(value, sizes);
    case Unit::bytes_per_second: return three_digits(value, sizes) + "/s";
    case Unit::count: return with_separators(value);
    case Unit::fraction: return hundredths(value, "%");
    case Unit::joules: return three_digits(value * 1000, energies);
    case Unit::number: break;
  }
  const bool is_large = std::abs(value) >= 9999.5 && std::abs(value) < 1e15;
  return is_large ? with_separators(std::round(value)) : fmt::format("{:.4g}", value);
}

std::string format_difference(double difference, Unit unit) {
  return (difference > 0 ? "+" : "") +
         (unit == Unit::fraction ? hundredths(difference, "pp") : format_value(difference, unit));
}

std::string format_relative(double change) {
  return (change > 0 ? "+" : "") + hundredths(change, "%");
}

std::string format_duration(Nanos duration) {
  return format_value(static_cast<double>(duration.count()), Unit::nanoseconds);
}

}  // namespace perfgate
