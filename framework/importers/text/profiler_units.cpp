#include "framework/importers/text/profiler_units.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

using Prefix = std::pair<std::string_view, double>;

std::optional<double> scale_of(std::string_view unit, std::span<const Prefix> prefixes,
                               std::initializer_list<std::string_view> bases) {
  const auto found = std::ranges::find_if(prefixes, [&](const Prefix& prefix) {
    return unit.starts_with(prefix.first) &&
           std::ranges::count(bases, unit.substr(prefix.first.size())) > 0;
  });
  return found == prefixes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::optional<double> nanoseconds_in(std::string_view unit) {
  // Micro comes as the Greek letter, and as the sign.
  static constexpr auto prefixes = std::to_array<Prefix>(
      {{"n", 1}, {"u", 1e3}, {"\u03BC", 1e3}, {"\u00B5", 1e3}, {"m", 1e6}, {"", 1e9}});
  return scale_of(lower_case(unit), prefixes, {"s", "sec", "second"});
}

std::optional<double> bytes_in(std::string_view unit) {
  static constexpr auto prefixes = std::to_array<Prefix>({{"", 1},
                                                          {"k", 1e3},
                                                          {"m", 1e6},
                                                          {"g", 1e9},
                                                          {"t", 1e12},
                                                          {"ki", 0x1p10},
                                                          {"mi", 0x1p20},
                                                          {"gi", 0x1p30}});
  return scale_of(lower_case(unit), prefixes, {"b", "byte", "bytes"});
}

void require_fine_rounding(double rounding, double total, std::string_view finer) {
  constexpr double most_share = 0.005;
  if (rounding > most_share * total) {
    throw Error("", "its times are rounded too coarsely for kernels so short",
                "write it again with " + std::string(finer));
  }
}

}  // namespace perfgate
