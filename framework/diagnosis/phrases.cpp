#include "framework/diagnosis/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/kernels/kernel_names.hpp"

namespace perfgate::diagnosis {

std::string time_text(double nanoseconds) {
  return format_value(nanoseconds, Unit::nanoseconds);
}

std::string count_text(double count) {
  return format_value(std::round(count), Unit::count);
}

std::string size_text(double bytes) {
  return format_value(std::round(bytes), Unit::bytes);
}

std::string percent_text(double share) {
  return share < 0.005 ? "under 1%" : fmt::format("{:.0f}%", 100 * std::min(share, 1.0));
}

std::string from_to(const Delta& delta, Unit unit) {
  return fmt::format("from {} to {}", format_value(std::round(delta.before), unit),
                     format_value(std::round(delta.after), unit));
}

std::string movement_of(const Check& check) {
  const bool is_printed = check.budget.scope.kind == Scope::Kind::figure;
  const std::string scope = is_printed ? "" : to_string(check.budget.scope);
  const std::string now = format_value(check.current.value_or(0), check.unit);
  return fmt::format("{}{}{} {}.", check.budget.metric, scope.empty() ? "" : " of ", scope,
                     check.baseline ? fmt::format("went from {} to {}",
                                                  format_value(*check.baseline, check.unit), now)
                                    : "is " + now);
}

std::string mostly_in(const std::string& range) {
  return range.empty() ? "" : fmt::format(", mostly in '{}'", range);
}

std::string kernels_text(const std::vector<const KernelMove*>& kernels) {
  const std::string first = name_in_prose(kernels.at(0)->pair.name());
  if (kernels.size() <= 2) {
    return kernels.size() == 1 ? first : first + " and " + name_in_prose(kernels[1]->pair.name());
  }
  return fmt::format("{}, {} and {} more", first, name_in_prose(kernels[1]->pair.name()),
                     kernels.size() - 2);
}

}  // namespace perfgate::diagnosis
