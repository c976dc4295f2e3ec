#include <fmt/format.h>

#include <cmath>

#include "reporters/check_text.hpp"
#include "reporters/sections/sections.hpp"
#include "reporters/wording.hpp"

namespace perfgate::doc {
namespace {

/// A longer name would push every row's figures out of sight.
constexpr std::size_t k_widest_check_name = 28;

/// The values at which the budget draws its lines.
std::vector<double> limit_values(const Check& check) {
  std::vector<double> values;
  for (const std::optional<double>& bound : {check.budget.min, check.budget.max}) {
    if (bound) {
      values.push_back(*bound);
    }
  }
  const auto add = [&](const std::optional<Allowance>& allowed, double sign) {
    if (allowed && check.baseline) {
      const double scale = allowed->relative ? std::abs(*check.baseline) : 1;
      values.push_back(*check.baseline + sign * allowed->amount * scale);
    }
  };
  add(check.budget.max_increase, 1);
  add(check.budget.max_decrease, -1);
  return values;
}

Row check_row(const Check& check, const Topic& topic) {
  const CheckText text = check_text(check);
  const Tone tone = check.budget.gate ? verdict_tone(check, topic.strict) : Tone::faint;
  return {badge(verdict_text(check.verdict), tone),
          code(check_name(check)),
          text.baseline,
          text.current,
          Text(text.change, check.verdict == Verdict::passed ? Tone::plain : tone),
          text.interval,
          text.limits,
          inline_plot({check_sentence(check), check.unit, check.baseline_samples,
                       check.current_samples, check.baseline, check.current, limit_values(check)}),
          check.note};
}

}  // namespace

Blocks checks_section(const Topic& topic) {
  Table table{.columns = {text_column("verdict"),
                          {.heading = "check", .widest = k_widest_check_name},
                          baseline_column(),
                          figure_column("current"),
                          figure_column("change"),
                          text_column("95% interval"),
                          text_column("limit"),
                          text_column("runs"),
                          text_column("note", Column::Place::below)},
              .name = "checks"};
  bool gating = true;
  for (const Check* check : worst_first(topic.workload.checks)) {
    if (gating && !check->budget.gate) {
      Row& divider = table.rows.emplace_back(table.columns.size(), Text());
      divider[1] = Text(fmt::format("{}:", k_report_only), Tone::faint);
      gating = false;
    }
    table.rows.push_back(check_row(*check, topic));
  }
  return {std::move(table)};
}

}  // namespace perfgate::doc
