#include "reporters/console_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/idle_text.hpp"
#include "reporters/kernel_text.hpp"
#include "reporters/rank_text.hpp"
#include "reporters/text_table.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_indent = 2;
/// The room for prose beside the longest label or verdict, "inconclusive".
constexpr std::size_t k_prose_width = k_console_width - k_indent - 14;
/// A longer name would push every row's figures out of sight, so its scope goes below it.
constexpr std::size_t k_widest_check_name = 28;
constexpr auto k_right = TextTable::Align::right;

void add_paragraph(TextTable& table, TextTable::Cell label, std::string_view text) {
  for (const std::string& line : wrap(text, k_prose_width)) {
    table.add_row({label, {line}});
    label = {};
  }
}

void add_problem(TextTable& table, const Problem& problem) {
  add_paragraph(table, {"problem", Tone::bad}, problem.cause);
  add_paragraph(table, {"hint", Tone::strong}, problem.remedy);
  if (!problem.log.empty()) {
    table.add_row({{"log", Tone::strong}, {problem.log + " in the output folder"}});
  }
  for (const std::string& line : quoted_lines(problem.log_tail)) {
    table.add_row({{}, {line, Tone::faint}});
  }
}

void add_check(TextTable& table, const Check& check, bool strict) {
  const CheckText text = check_text(check);
  const std::string name = check_name(check);
  const bool fits = display_width(one_line(name)) <= k_widest_check_name;
  const Tone tone = check.budget.gate ? verdict_tone(check, strict) : Tone::faint;
  table.add_row({{verdict_text(check.verdict), tone},
                 {fits ? name : check.budget.metric},
                 {text.baseline},
                 {text.baseline.empty() ? "" : "->", Tone::faint},
                 {text.current},
                 {text.change, check.verdict == Verdict::passed ? Tone::plain : tone},
                 {text.interval},
                 {text.limits}});
  if (!fits) {
    table.add_remark("  " + to_string(check.budget.scope));
  }
  for (const std::string& line : wrap(check.note, k_prose_width - 2)) {
    table.add_remark("  " + line, Tone::faint);
  }
}

}  // namespace

std::string causes_section(const WorkloadReport& workload, Colour colour) {
  TextTable table = TextTable::plain(2, k_indent);
  for (const Finding& finding : workload.findings) {
    add_paragraph(table, {"cause", Tone::strong}, finding.summary);
  }
  for (const Difference& difference : workload.differences) {
    add_paragraph(table, {"differs", Tone::warning},
                  fmt::format("{}: {} -> {}", difference.what, setting_text(difference.baseline),
                              setting_text(difference.current)));
  }
  if (workload.problem) {
    add_problem(table, *workload.problem);
  }
  return table.render(colour);
}

std::string checks_section(const WorkloadReport& workload, bool strict, Colour colour) {
  TextTable table({{""},
                   {"check"},
                   {"baseline", k_right},
                   {.gap = 1},
                   {"current", k_right, 1},
                   {"change", k_right},
                   {"95% interval"},
                   {"limit"}},
                  k_indent);
  bool gating = true;
  for (const Check* check : worst_first(workload.checks)) {
    if (gating && !check->budget.gate) {
      table.add_row({{}, {fmt::format("{}:", k_report_only), Tone::faint}});
      gating = false;
    }
    add_check(table, *check, strict);
  }
  return table.render(colour);
}

std::string kernels_section(const WorkloadReport& workload, Colour colour) {
  if (!workload.kernels) {
    return "";
  }
  const KernelDiffText diff = kernel_diff_text(*workload.kernels);
  // Labels come last so that a long one need not be cut.
  TextTable table({{""},
                   {"baseline", k_right},
                   {.gap = 1},
                   {"current", k_right, 1},
                   {"added", k_right},
                   {"change", k_right},
                   {"launches", k_right},
                   {"kernel"}},
                  k_indent);
  for (const KernelText& row : diff.rows) {
    const bool costs =
        row.kind == KernelChange::Kind::slower || row.kind == KernelChange::Kind::added;
    table.add_row(
        {{std::string(k_kernel_change_names.of(row.kind)), costs ? Tone::warning : Tone::good},
         {row.baseline},
         {"->", Tone::faint},
         {row.current},
         {row.added},
         {row.change},
         {row.launches},
         {row.label}});
  }
  std::string text = table.render(colour);
  if (!diff.summary.empty()) {
    text.append(k_indent, ' ').append(paint(diff.summary, Tone::faint, colour)).append("\n");
  }
  return text;
}

std::string idle_section(const WorkloadReport& workload, Colour colour) {
  TextTable table({{"GPU idle while"},
                   {"baseline", k_right},
                   {.gap = 1},
                   {"current", k_right, 1},
                   {"added", k_right},
                   {"range"}},
                  k_indent);
  for (const IdleText& row : idle_text(workload)) {
    table.add_row({{row.doing},
                   {row.baseline},
                   {"->", Tone::faint},
                   {row.current},
                   {row.added},
                   {row.range}});
  }
  return table.render(colour);
}

std::string ranks_section(const WorkloadReport& workload, Colour colour) {
  const RankText text = rank_text(workload);
  std::vector<TextTable::Column> columns;
  columns.reserve(text.headings.size());
  for (const std::string& heading : text.headings) {
    columns.push_back({heading, columns.empty() ? TextTable::Align::left : k_right});
  }
  TextTable table(std::move(columns), k_indent);
  for (const std::vector<std::string>& row : text.rows) {
    std::vector<TextTable::Cell> cells(row.size());
    std::ranges::transform(row, cells.begin(),
                           [](const std::string& cell) { return TextTable::Cell{cell}; });
    table.add_row(std::move(cells));
  }
  return table.render(colour);
}

std::string notes_section(const WorkloadReport& workload, Colour colour) {
  TextTable table = TextTable::plain(2, k_indent);
  for (const std::string& note : workload.notes) {
    add_paragraph(table, {"note", Tone::strong}, note);
  }
  return table.render(colour);
}

}  // namespace perfgate
