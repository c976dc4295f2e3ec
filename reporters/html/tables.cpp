#include "reporters/html/tables.hpp"

#include <fmt/format.h>

#include <initializer_list>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/html/markup.hpp"
#include "reporters/html/plots.hpp"
#include "reporters/idle_text.hpp"
#include "reporters/kernel_text.hpp"
#include "reporters/rank_text.hpp"
#include "reporters/wording.hpp"

namespace perfgate::html {
namespace {

using Words = std::vector<std::string_view>;

/// Two columns of words, and then those of figures.
std::string table_of(std::string_view css_class, const Words& headings, std::string_view rows) {
  std::string head;
  for (const std::string_view heading : headings) {
    head += element("th", heading);
  }
  return fmt::format(
      "<div class='scroll'><table class='{}'>\n<thead><tr>{}</tr></thead>\n"
      "<tbody>\n{}</tbody></table></div>\n",
      css_class, head, rows);
}

std::string cells(const Words& texts) {
  std::string markup;
  for (const std::string_view text : texts) {
    markup += fmt::format("<td>{}</td>", escape(text));
  }
  return markup;
}

/// A cell that sorts by `value`.
std::string figure(std::string_view text, double value) {
  return text.empty() ? "<td data-value=''></td>"
                      : fmt::format("<td data-value='{}'>{}</td>", value, escape(text));
}

std::string check_row(const Check& check, bool strict) {
  const CheckText text = check_text(check);
  const bool gate = check.budget.gate;
  return fmt::format(
      "<tr><td>{}{}</td><td>{}{}</td>{}<td>{}</td></tr>\n",
      badge(verdict_text(check.verdict), gate ? verdict_tone(check, strict) : Tone::faint),
      element("small", gate ? "" : k_report_only), element("code", check_name(check)),
      element("small", check.note),
      cells({text.baseline, text.current, text.change, text.interval, text.limits}),
      sample_plot(check));
}

std::string kernel_row(const KernelChange& kernel) {
  const KernelText text = kernel_diff_text({.changes = {kernel}}).rows.front();
  const double change = kernel.baseline_time > 0 ? kernel.added_time() / kernel.baseline_time : 0;
  return fmt::format("<tr><td>{}</td><td title='{}'>{}</td>{}{}{}{}{}</tr>\n",
                     k_kernel_change_names.of(kernel.kind), escape(kernel.name),
                     element("code", text.label), figure(text.baseline, kernel.baseline_time),
                     figure(text.current, kernel.current_time),
                     figure(text.added, kernel.added_time()), figure(text.change, change),
                     figure(replace_all(text.launches, "->", "\u2192"),
                            kernel.current_count - kernel.baseline_count));
}

}  // namespace

std::string check_table(const WorkloadReport& workload, bool strict) {
  if (workload.checks.empty()) {
    return "";
  }
  std::string rows;
  for (const Check* check : worst_first(workload.checks)) {
    rows += check_row(*check, strict);
  }
  return "<h3>Checks</h3>\n" +
         table_of(
             "checks",
             {"Verdict", "Check", "Baseline", "Current", "Change", "95% interval", "Limit", "Runs"},
             rows) +
         "<ul class='legend'><li><i class='baseline'></i>baseline runs, above</li>"
         "<li><i class='current'></i>current runs, below</li>"
         "<li><i class='typical'></i>typical value</li><li><i class='limit'></i>limit</li></ul>\n";
}

std::string kernel_table(const WorkloadReport& workload) {
  if (!workload.kernels) {
    return "";
  }
  const KernelDiff& diff = *workload.kernels;
  if (diff.changes.empty()) {
    return "<h3>Kernels</h3>\n" + element("p", kernel_diff_text(diff).summary, "faint");
  }
  std::string rows;
  for (const KernelChange& kernel : diff.changes) {
    rows += kernel_row(kernel);
  }
  const KernelDiff rest{.changes = {diff.changes.front()}, .unchanged = diff.unchanged};
  return "<h3>Kernels</h3>\n" +
         table_of("kernels",
                  {"Kind", "Kernel", "Baseline", "Current", "Added", "Change", "Launches"}, rows) +
         element("p", kernel_diff_text(rest).summary, "faint");
}

std::string idle_split(const WorkloadReport& workload) {
  const std::string plot = idle_plot(workload.idle);
  if (plot.empty()) {
    return "";
  }
  std::string rows;
  for (const IdleText& row : idle_text(workload)) {
    rows += fmt::format("<tr>{}<td>{}</td>{}</tr>\n", cells({row.doing}),
                        element("code", row.range), cells({row.baseline, row.current, row.added}));
  }
  return "<h3>GPU idle time</h3>\n" + plot +
         (rows.empty()
              ? ""
              : table_of("parts", {"GPU idle while", "Range", "Baseline", "Current", "Added"},
                         rows));
}

std::string rank_table(const WorkloadReport& workload) {
  const RankText text = rank_text(workload);
  std::string rows;
  for (const std::vector<std::string>& row : text.rows) {
    rows += fmt::format("<tr>{}</tr>\n", cells(Words(row.begin(), row.end())));
  }
  return rows.empty()
             ? ""
             : "<h3>Ranks and devices</h3>\n" +
                   table_of("ranks", Words(text.headings.begin(), text.headings.end()), rows);
}

}  // namespace perfgate::html
