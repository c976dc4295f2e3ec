#include "reporters/markdown_parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/headline.hpp"
#include "reporters/idle_text.hpp"
#include "reporters/kernel_text.hpp"
#include "reporters/markdown_escape.hpp"
#include "reporters/rank_text.hpp"
#include "reporters/wording.hpp"

namespace perfgate::markdown {
namespace {

std::string table_row(const std::vector<std::string>& cells) {
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string verdict_cell(const Check& check, bool strict) {
  const std::string verdict = verdict_text(check.verdict);
  if (!check.budget.gate) {
    return fmt::format("{} ({})", verdict, k_report_only);
  }
  return verdict_tone(check, strict) == Tone::bad ? "**" + verdict + "**" : verdict;
}

std::string_view icon(Tone tone) {
  if (tone == Tone::bad) {
    return "\u274c";  // cross mark
  }
  return tone == Tone::warning ? "\u26a0\ufe0f" : "\u2705";  // warning sign, check mark
}

}  // namespace

std::string Rows::text() const {
  return rows.empty() ? "" : fmt::format("{}{}", head, fmt::join(rows, ""));
}

std::string blocks(std::vector<std::string> parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string item(std::string_view label, std::string_view escaped) {
  return escaped.empty() ? "" : fmt::format("- **{}:** {}\n", label, escaped);
}

std::string top(const Report& report, std::string_view subject) {
  const Headline summary = headline(report);
  const std::string revision = revision_text(report.revision);
  return fmt::format("## {} perfgate {}{}{}\n\n**Result:** {}.\n", icon(summary.tone),
                     summary.word(), revision.empty() ? "" : " at " + code(revision), subject,
                     prose(summary.text()));
}

std::string heading(const Report& report, const WorkloadReport& workload) {
  return fmt::format("### {} {}: {}\n", icon(outcome_tone(workload, report.strict)),
                     code(workload_title(report, workload)), outcome_text(workload));
}

std::string folded_heading(const Report& report, const WorkloadReport& workload) {
  return fmt::format("<details>\n<summary>{} {}: {}</summary>\n",
                     icon(outcome_tone(workload, report.strict)),
                     html_code(workload_title(report, workload)), outcome_text(workload));
}

std::string context_line(const WorkloadReport& workload) {
  return fmt::format("On {}\n", prose(workload_context(workload)));
}

std::string difference_text(const Difference& difference) {
  return fmt::format("{}: {} \u2192 {}", prose(difference.what),
                     code(setting_text(difference.baseline)),
                     code(setting_text(difference.current)));
}

Rows finding_list(const WorkloadReport& workload) {
  Rows list;
  for (const Finding& finding : workload.findings) {
    const std::string_view rest = std::string_view(finding.summary).substr(finding.headline.size());
    list.rows.push_back(
        finding.headline.empty()
            ? item("Cause", prose(rest))
            : fmt::format("- **{}** {}\n", prose(finding.headline), prose(trim(rest))));
  }
  return list;
}

Rows difference_list(const WorkloadReport& workload) {
  Rows list;
  for (const Difference& difference : workload.differences) {
    list.rows.push_back(item("Differs", difference_text(difference)));
  }
  return list;
}

Rows problem_list(const WorkloadReport& workload) {
  if (!workload.problem) {
    return {};
  }
  const Problem& problem = *workload.problem;
  return {.rows = {
              item("Problem", prose(problem.cause)), item("Hint", prose(problem.remedy)),
              item("Log", problem.log.empty() ? "" : code(problem.log) + " in the output folder")}};
}

std::string problem_log(const WorkloadReport& workload) {
  return workload.problem ? log_block(workload.problem->log_tail) : "";
}

Rows check_table(const std::vector<const Check*>& checks, bool strict) {
  Rows table{
      "| Verdict | Check | Baseline | Current | Change | 95% interval | Limit |\n"
      "|---|---|--:|--:|--:|---|---|\n"};
  for (const Check* check : checks) {
    const CheckText text = check_text(*check);
    table.rows.push_back(
        table_row({verdict_cell(*check, strict), code(check_name(*check), Within::table),
                   text.baseline, text.current, text.change, text.interval, text.limits}));
  }
  return table;
}

Rows check_remarks(const std::vector<const Check*>& checks) {
  Rows list;
  for (const Check* check : checks) {
    if (!check->note.empty()) {
      list.rows.push_back(fmt::format("- {}: {}\n", code(check_name(*check)), prose(check->note)));
    }
  }
  return list;
}

Rows kernel_table(const WorkloadReport& workload) {
  if (!workload.kernels) {
    return {};
  }
  Rows table{
      "| | Kernel | Baseline | Current | Added | Change | Launches |\n"
      "|---|---|--:|--:|--:|--:|--:|\n"};
  for (const KernelText& row : kernel_diff_text(*workload.kernels).rows) {
    table.rows.push_back(
        table_row({std::string(k_kernel_change_names.of(row.kind)), code(row.label, Within::table),
                   row.baseline, row.current, row.added, row.change,
                   replace_all(row.launches, "->", "\u2192")}));
  }
  return table;
}

std::string kernel_summary(const WorkloadReport& workload) {
  const std::string summary = workload.kernels ? kernel_diff_text(*workload.kernels).summary : "";
  return summary.empty() ? "" : fmt::format("_{}_\n", summary);
}

Rows idle_table(const WorkloadReport& workload) {
  Rows table{"| GPU idle while | Range | Baseline | Current | Added |\n|---|---|--:|--:|--:|\n"};
  for (const IdleText& row : idle_text(workload)) {
    table.rows.push_back(table_row(
        {row.doing, code(row.range, Within::table), row.baseline, row.current, row.added}));
  }
  return table;
}

Rows rank_table(const WorkloadReport& workload) {
  const RankText text = rank_text(workload);
  std::vector<std::string> rule(text.headings.size(), "--:");
  rule.front() = "---";
  Rows table{table_row(text.headings) + table_row(rule)};
  for (const std::vector<std::string>& row : text.rows) {
    table.rows.push_back(table_row(row));
  }
  return table;
}

}  // namespace perfgate::markdown
