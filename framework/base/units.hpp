#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "framework/base/names.hpp"

namespace perfgate {

/// A duration, or a point in time on a trace's clock.
using Nanos = std::chrono::nanoseconds;

/// What a metric's values count. Fractions run from 0 to 1; `number` has no known unit.
enum class Unit { nanoseconds, bytes, count, fraction, number, joules, bytes_per_second };
inline constexpr EnumNames<Unit, 7> k_unit_names{
    {"ns", "bytes", "count", "fraction", "number", "joules", "bytes/s"}};

/// A number as people write it, reduced to a base unit.
struct Quantity {
  enum class Kind { plain, time, size, rate, energy, percent, points };

  Kind kind = Kind::plain;
  /// Nanoseconds, bytes, bytes a second or joules; for `%` and `pp`, a fraction.
  double value = 0;
};

/// Reads "5 %", "10pp", "120mb", "1.5 GiB", "2 TB/s", "2µs", "5min", "3 kJ" or "1_000". Units
/// ignore case; kB, MB and GB are powers of 1000, KiB, MiB and GiB of 1024. Throws an Error without
/// a place for anything else, including negative numbers and "1,500", whose comma could mean two
/// things.
Quantity parse_quantity(std::string_view text);

/// Reads a length of time above zero, in seconds if it has no unit. Throws as `parse_quantity`
/// does.
Nanos parse_duration(std::string_view text);

/// A value for people: "1.20 ms", "134 MB", "250 J", "41,250", "41.2%". Counts are exact.
std::string format_value(double value, Unit unit);

/// `format_value` with a sign, and in percentage points for a fraction: "+1.20 ms", "-3.0pp".
std::string format_difference(double difference, Unit unit);

/// A relative change with its sign, from a fraction: 0.117 is "+11.7%". Only zero prints as "0%".
std::string format_relative(double change);

/// `format_value` for a duration.
std::string format_duration(Nanos duration);

}  // namespace perfgate
