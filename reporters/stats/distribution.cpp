#include "reporters/stats/distribution.hpp"

#include <span>
#include <string>

#include "framework/stats/summary.hpp"

namespace perfgate::tables {

void Distribution::add(std::optional<double> value, std::uint64_t count) {
  count_ += count;
  if (value) {
    values_.push_back(*value);
    total_ += *value;
  } else {
    ++unknown_;
  }
}

std::optional<double> Distribution::total() const {
  return unknown_ == 0 ? std::optional(total_) : std::nullopt;
}

std::vector<Column> Distribution::columns(Unit unit) {
  const std::string suffix = "_" + std::string(k_unit_names.of(unit));
  return {{"share", "share", Unit::fraction},  {"total" + suffix, "total", unit},
          {"count", "count", Unit::count},     {"mean" + suffix, "mean", unit},
          {"median" + suffix, "median", unit}, {"min" + suffix, "min", unit},
          {"max" + suffix, "max", unit},       {"stddev" + suffix, "std dev", unit}};
}

Row Distribution::cells(std::optional<double> whole) const {
  const auto known = std::span(values_).first(values_.size() == count_ ? count_ : 0);
  return {total() && whole ? share(total_, *whole) : Cell(),
          number(total()),
          number(count_),
          total() ? share(total_, static_cast<double>(count_)) : Cell(),
          number(stats::median(known)),
          known.empty() ? Cell() : std::ranges::min(known),
          known.empty() ? Cell() : std::ranges::max(known),
          number(stats::standard_deviation(known))};
}

Table time_by_name(std::string_view title, std::string_view heading, const Groups<NameId>& groups,
                   const Names& names) {
  const auto name_of = [&](NameId id) { return std::string_view(names[id]); };
  return table_of(joined({name_column("name", heading)}, Distribution::columns(Unit::nanoseconds)),
                  {.title = title, .rows = ranked_rows(groups, name_of, [&](NameId id) {
                                     return Row{name_of(id)};
                                   })});
}

}  // namespace perfgate::tables
