#include "framework/suite/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "framework/suite/hints.hpp"

namespace perfgate::suite_file {
namespace {

/// How the budgets of one unit are written.
struct Forms {
  /// What a metric in this unit is, for messages.
  std::string_view noun;
  /// The kind of a bound with a unit, and of an absolute allowance with one.
  Quantity::Kind bound_kind;
  Quantity::Kind allowance_kind;
  std::string_view bound_hint;
  std::string_view allowance_hint;
};

Forms forms_of(Unit unit) {
  using enum Quantity::Kind;
  switch (unit) {
    case Unit::nanoseconds:
      return {"a time", time, time, R"(write a time with its unit, such as "5 ms")",
              R"(write a share of the baseline, such as "2%", or a time, such as "5 ms")"};
    case Unit::bytes:
      return {"a size", size, size, R"(write a size, such as "120 MB", or a number of bytes)",
              R"(write a share of the baseline, such as "2%", or a size, such as "1 MB")"};
    case Unit::bytes_per_second:
      return {"a rate", rate, rate, R"(write a rate with its unit, such as "900 GB/s")",
              R"(write a share of the baseline, such as "2%", or a rate, such as "10 GB/s")"};
    case Unit::fraction:
      return {
          "a fraction", percent, points,
          R"(write a percentage up to "100%", or a number from 0 to 1)",
          R"(write percentage points, such as "10pp", or a share of the baseline, such as "2%")"};
    case Unit::joules:
      return {"an amount of energy", energy, energy,
              R"(write energy with its unit, such as "250 J")",
              R"(write a share of the baseline, such as "2%", or energy, such as "10 J")"};
    case Unit::count:
    case Unit::number: break;
  }
  return {unit == Unit::count ? "a count" : "a number", plain, plain,
          "write a number without a unit, such as 100",
          R"(write a share of the baseline, such as "2%", or a number, such as 3)"};
}

/// Reads the values of one metric's budget.
class AmountReader {
 public:
  AmountReader(std::string_view metric, Unit unit)
      : metric_(metric), unit_(unit), forms_(forms_of(unit)) {}

  double bound(const Entry& entry) const {
    const auto [kind, value] = entry.quantity(forms_.bound_hint);
    const bool bare = kind == Quantity::Kind::plain;
    const bool unit_is_needed =
        unit_ == Unit::nanoseconds || unit_ == Unit::joules || unit_ == Unit::bytes_per_second;
    if (bare && unit_is_needed && value != 0) {
      refuse(entry, "needs a unit", forms_.bound_hint);
    }
    if (!bare && kind != forms_.bound_kind) {
      const bool relative = kind == Quantity::Kind::percent;
      refuse(entry, "has the wrong unit",
             relative
                 ? fmt::format("{}; to compare with the baseline, use max_{}", forms_.bound_hint,
                               entry.key() == "max" ? "increase" : "decrease")
                 : forms_.bound_hint);
    }
    if (unit_ == Unit::fraction && value > 1) {
      refuse(
          entry, "is more than 100%",
          bare && value <= 100 ? fmt::format(R"(did you mean "{}%"?)", value) : forms_.bound_hint);
    }
    return value;
  }

  Allowance allowance(const Entry& entry) const {
    const auto [kind, value] = entry.quantity(forms_.allowance_hint);
    const bool relative = kind == Quantity::Kind::percent;
    if (kind == Quantity::Kind::plain) {
      if (value != 0 && !is_absolute_when_bare(value)) {
        refuse(entry, "needs a unit", forms_.allowance_hint);
      }
    } else if (!relative && kind != forms_.allowance_kind) {
      refuse(entry, "has the wrong unit", forms_.allowance_hint);
    }
    const bool at_most_all = relative ? entry.key() == "max_decrease" : unit_ == Unit::fraction;
    if (at_most_all && value > 1) {
      refuse(entry, "can never be exceeded", "allow at most 100, or remove the limit");
    }
    return {.amount = value, .relative = relative};
  }

  double amount(const Entry& entry) const {
    const Allowance written = allowance(entry);
    if (written.relative) {
      refuse(entry, "is a share of the baseline",
             "write an amount in that unit, and the share as max_increase or max_decrease");
    }
    return written.amount;
  }

 private:
  /// Nobody allows 0.05 more launches or bytes: that was meant as 5%.
  bool is_absolute_when_bare(double value) const {
    return unit_ == Unit::number || ((unit_ == Unit::count || unit_ == Unit::bytes) && value >= 1);
  }

  [[noreturn]] void refuse(const Entry& entry, std::string_view fault,
                           std::string_view hint) const {
    fail(entry.value_place(),
         fmt::format("{} '{}' {}: {} is {}", entry.key(), entry.word(hint).value, fault, metric_,
                     forms_.noun),
         std::string(hint));
  }

  std::string_view metric_;
  Unit unit_;
  Forms forms_;
};

/// The table that `entry` was probably meant to be.
std::string table_hint(const Entry& entry) {
  std::string limit = R"(max_increase = "2%")";
  if (entry.node().is_number()) {
    limit = fmt::format("max = {}", entry.word("").value);
  } else if (const auto text = entry.node().value<std::string>()) {
    const bool change = text->ends_with('%') || text->ends_with("pp");
    limit = fmt::format(R"({} = "{}")", change ? "max_increase" : "max", *text);
  }
  return fmt::format("write {} = {{ {} }}", entry.key(), limit);
}

}  // namespace

Budget read_limits(const Entry& entry, Unit unit, std::span<const std::string_view> others) {
  Budget budget{.metric = entry.key(), .place = entry.key_place()};
  const AmountReader read(entry.key(), unit);
  for (const Entry& limit : entry.entries(table_hint(entry))) {
    if (limit.key() == "max") {
      budget.max = read.bound(limit);
    } else if (limit.key() == "min") {
      budget.min = read.bound(limit);
    } else if (limit.key() == "max_increase") {
      budget.max_increase = read.allowance(limit);
    } else if (limit.key() == "max_decrease") {
      budget.max_decrease = read.allowance(limit);
    } else if (limit.key() == "min_change") {
      budget.min_change = read.amount(limit);
    } else if (limit.key() == "gate") {
      budget.gate = limit.boolean("write gate = false, without quotes, to report only");
    } else if (std::ranges::count(others, limit.key()) == 0) {
      std::vector keys(others.begin(), others.end());
      keys.insert(keys.begin(), k_budget_keys.begin(), k_budget_keys.end());
      unknown_key(limit, keys);
    }
  }
  if (budget.gate && !budget.max && !budget.min && !budget.needs_baseline()) {
    fail(budget.place, fmt::format("the budget for {} sets no limit", budget.metric),
         "give it max, min, max_increase or max_decrease, or gate = false to report only");
  }
  if (budget.min_change > 0 && !budget.needs_baseline()) {
    fail(budget.place, fmt::format("the budget for {} limits no change", budget.metric),
         "give it max_increase or max_decrease, or remove min_change");
  }
  if (budget.min && budget.max && *budget.min > *budget.max) {
    fail(budget.place,
         fmt::format("the budget for {} has min {} above max {}", budget.metric,
                     format_value(*budget.min, unit), format_value(*budget.max, unit)),
         "no value can pass: swap or correct them");
  }
  return budget;
}

}  // namespace perfgate::suite_file
