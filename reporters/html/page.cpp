#include "reporters/html/page.hpp"

#include <fmt/format.h>

#include "reporters/headline.hpp"
#include "reporters/html/assets.hpp"
#include "reporters/html/markup.hpp"
#include "reporters/html/tables.hpp"
#include "reporters/html/timeline.hpp"
#include "reporters/wording.hpp"

namespace perfgate::html {
namespace {

std::string labelled(std::string_view label, std::string_view markup) {
  return markup.empty() ? "" : fmt::format("<p><b>{}:</b> {}</p>\n", label, markup);
}

std::string finding_card(const Finding& finding) {
  if (finding.headline.empty()) {
    return fmt::format("<div class='card'>{}</div>\n", labelled("Cause", escape(finding.summary)));
  }
  std::string evidence;
  for (const std::string& sentence : finding.evidence) {
    evidence += element("li", sentence);
  }
  return fmt::format("<div class='card'>{}<ul>{}</ul>{}</div>\n", element("h3", finding.headline),
                     evidence, labelled("Next", escape(finding.next_step)));
}

std::string causes(const WorkloadReport& workload) {
  std::string markup;
  for (const Finding& finding : workload.findings) {
    markup += finding_card(finding);
  }
  for (const Difference& difference : workload.differences) {
    markup += labelled("Differs", fmt::format("{}: {} \u2192 {}", escape(difference.what),
                                              element("code", setting_text(difference.baseline)),
                                              element("code", setting_text(difference.current))));
  }
  if (const std::optional<Problem>& problem = workload.problem) {
    markup += fmt::format(
        "<div class='card'>{}{}{}{}</div>\n", labelled("Problem", escape(problem->cause)),
        labelled("Hint", escape(problem->remedy)), labelled("Log", element("code", problem->log)),
        element("pre", problem->log_tail));
  }
  return markup;
}

std::string section(const Report& report, const WorkloadReport& workload, std::size_t& room) {
  const Tone tone = outcome_tone(workload, report.strict);
  std::string notes;
  for (const std::string& note : workload.notes) {
    notes += labelled("Note", escape(note));
  }
  return fmt::format(
      "<details class='workload'{}>\n<summary><h2>{} {}</h2> "
      "{}</summary>\n{}{}{}{}{}{}{}</details>\n",
      tone != Tone::good || report.workloads.size() == 1 ? " open" : "",
      element("code", workload_title(report, workload)), badge(outcome_text(workload), tone),
      element("span", workload_context(workload), "faint"), causes(workload), notes,
      check_table(workload, report.strict), kernel_table(workload), idle_split(workload),
      rank_table(workload), timeline(workload.timeline, room));
}

}  // namespace
}  // namespace perfgate::html

namespace perfgate {

std::string render_html(const Report& report) {
  const Headline summary = headline(report);
  const std::string revision = revision_text(report.revision);
  const std::string title =
      fmt::format("perfgate {}{}", summary.word(), revision.empty() ? "" : " at " + revision);
  std::string sections;
  std::size_t room = html::k_timeline_bytes;
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    sections += html::section(report, *workload, room);
  }
  return fmt::format(
      R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none';
  form-action 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}
<style>{}</style>
</head>
<body>
<header>
<div>{}<p>{}.</p></div>
<button id="theme" aria-pressed="false" hidden>Dark</button>
</header>
<main>
{}</main>
<script>{}</script>
</body>
</html>
)",
      html::k_style_hash, html::k_script_hash, html::element("title", title), html::k_style,
      html::element("h1", title, html::tone_class(summary.tone)), html::escape(summary.text()),
      sections, html::k_script);
}

}  // namespace perfgate
