#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/sections/sections.hpp"
#include "reporters/wording.hpp"

namespace perfgate::doc {
namespace {

/// A longer name would push every row's figures out of sight.
constexpr std::size_t k_widest_check_name = 28;
/// Among many checks, the rows for those of one verdict that fail the gate, and that do not.
constexpr std::size_t k_most_failing_rows = 20;
constexpr std::size_t k_most_other_rows = 5;
/// Of those that fail and get no row.
constexpr std::size_t k_most_failing_names = 100;

Tone tone_of(const Check& check, const Topic& topic) {
  return check.budget.gate ? verdict_tone(check, topic.strict) : Tone::faint;
}

Cell sortable(std::optional<double> value, const Text& text) {
  return value ? Cell(Figure{*value, text}) : text;
}

/// "regressed", or "regressed (report only)".
std::string standing_of(const Check& check) {
  return verdict_text(check.verdict) +
         (check.budget.gate ? "" : fmt::format(" ({})", k_report_only));
}

Table empty_table() {
  return {.columns = {text_column("verdict"),
                      {.heading = "check", .widest = k_widest_check_name},
                      baseline_column(),
                      figure_column("current"),
                      figure_column("change"),
                      text_column("95% interval"),
                      text_column("limit"),
                      text_column("runs"),
                      text_column("note", Column::Place::below)},
          .name = "checks"};
}

Row check_row(const Check& check, const Topic& topic, std::string_view verdict, Text plot,
              std::string note) {
  const CheckText text = check_text(check);
  const Tone tone = tone_of(check, topic);
  return {badge(verdict, tone),
          code(check_name(check)),
          sortable(check.baseline, text.baseline),
          sortable(check.current, text.current),
          sortable(relative_move(check),
                   Text(text.change, check.verdict == Verdict::passed ? Tone::plain : tone)),
          text.interval,
          text.limits,
          std::move(plot),
          std::move(note)};
}

Text plot_of(const Check& check) {
  return inline_plot({check_sentence(check), check.unit, check.baseline_samples,
                      check.current_samples, check.baseline, check.current, limit_values(check)});
}

/// Those that gate come first in `checks`. A note that several have in a row may be given once.
Table plotted_table(std::span<const Check* const> checks, const Topic& topic, bool notes_once) {
  Table table = empty_table();
  bool gating = true;
  auto noted = checks.begin();
  for (auto at = checks.begin(); at != checks.end(); ++at) {
    const Check& check = **at;
    if (gating && !check.budget.gate) {
      Row& divider = table.rows.emplace_back(table.columns.size(), Text());
      divider[1] = Text(fmt::format("{}:", k_report_only), Tone::faint);
      gating = false;
    }
    std::string note = at < noted ? "" : check.note;
    if (notes_once && !note.empty()) {
      noted = std::find_if(at, checks.end(), [&](const Check* next) { return next->note != note; });
      note += noted - at > 1 ? fmt::format(" (also for the next {})", noted - at - 1) : "";
    }
    table.rows.push_back(
        check_row(check, topic, verdict_text(check.verdict), plot_of(check), std::move(note)));
  }
  return table;
}

Group every_check(std::span<const Check* const> checks, const Topic& topic) {
  Table table = empty_table();
  table.searchable = true;
  for (const Check* check : checks) {
    table.rows.push_back(check_row(*check, topic, standing_of(*check), {}, check->note));
  }
  return {"All " + counted(checks.size(), "check"), {std::move(table)}, Group::Kind::fold};
}

/// The checks of each standing, the worst first; within one, those that moved the most first.
std::vector<std::vector<const Check*>> by_standing(const std::vector<Check>& checks) {
  std::vector<std::vector<const Check*>> groups;
  const auto standing = [](const Check* check) {
    return std::tuple(check->budget.gate, check->verdict, check->undecided.has_value());
  };
  for (const Check* check : worst_first(checks)) {
    if (groups.empty() || standing(groups.back().front()) != standing(check)) {
      groups.emplace_back();
    }
    groups.back().push_back(check);
  }
  std::ranges::for_each(groups, sort_by_move);
  return groups;
}

/// " of kernel_time: a (+9%), b (+7%) and 3 others".
Text names_of(std::span<const Check* const> checks) {
  const Budget& first = checks.front()->budget;
  const bool alike = std::ranges::all_of(checks, [&](const Check* check) {
    return check->budget.metric == first.metric && check->budget.scope.kind == first.scope.kind;
  });
  Text text = alike ? " of " + code(first.metric) : Text();
  const std::size_t named = std::min(checks.size(), k_most_failing_names);
  for (std::size_t i = 0; i < named; ++i) {
    const Check& check = *checks[i];
    const std::string change = check_text(check).change;
    text = std::move(text) + (i == 0 ? ": " : ", ") +
           code(alike ? check.budget.scope.pattern : check_name(check)) +
           (change.empty() ? "" : " (" + change + ")");
  }
  return std::move(text) +
         (named < checks.size() ? " and " + counted(checks.size() - named, "other") : "");
}

/// Counts `rest`, which are of one standing, and names those that fail.
Item rest_of(std::span<const Check* const> rest, bool follows_rows, const Topic& topic) {
  const Tone tone = tone_of(*rest.front(), topic);
  return {standing_of(*rest.front()),
          counted(rest.size(), follows_rows ? "more check" : "check") +
              (tone == Tone::bad ? names_of(rest) : Text()),
          tone};
}

std::size_t rows_for(std::span<const Check* const> group, const Topic& topic) {
  const Check& first = *group.front();
  std::size_t rows = first.verdict == Verdict::passed ? 0 : k_most_other_rows;
  rows = tone_of(first, topic) == Tone::bad ? k_most_failing_rows : rows;
  rows += std::ranges::count_if(group, [](const Check* check) { return is_of_whole(*check); });
  return std::min(rows, group.size());
}

Blocks many_checks(const Topic& topic) {
  std::vector<const Check*> all;
  std::vector<const Check*> shown;
  List rest;
  for (const std::vector<const Check*>& group : by_standing(topic.workload.checks)) {
    const std::size_t rows = rows_for(group, topic);
    all.insert(all.end(), group.begin(), group.end());
    shown.insert(shown.end(), group.begin(), group.begin() + static_cast<std::ptrdiff_t>(rows));
    if (rows < group.size()) {
      rest.items.push_back(rest_of(std::span(group).subspan(rows), rows > 0, topic));
    }
  }
  Blocks blocks{plotted_table(shown, topic, /*notes_once=*/true)};
  if (!rest.items.empty()) {
    blocks.emplace_back(std::move(rest));
    blocks.push_back(topic.detail == Detail::full
                         ? Block(every_check(all, topic))
                         : Caption{"the HTML and JSON reports have every check"});
  }
  return blocks;
}

}  // namespace

Blocks checks_section(const Topic& topic) {
  const std::vector<Check>& checks = topic.workload.checks;
  return checks.size() > k_most_listed_checks
             ? many_checks(topic)
             : Blocks{plotted_table(worst_first(checks), topic, /*notes_once=*/false)};
}

}  // namespace perfgate::doc
