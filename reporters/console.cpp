#include "reporters/console.hpp"

#include "reporters/console_sections.hpp"
#include "reporters/headline.hpp"
#include "reporters/text_table.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

std::string console_headline(const Report& report, Colour colour) {
  const Headline top = headline(report);
  TextTable table = TextTable::plain(2);
  constexpr EnumNames<Headline::Result, 3> words{{"PASSED", "UNDECIDED", "FAILED"}};
  TextTable::Cell status{std::string(words.of(top.result)), top.tone};
  const std::size_t width = k_console_width - status.text.size() - 2;
  for (const std::string& clause : top.clauses) {
    for (const std::string& line : wrap(clause, width)) {
      table.add_row({status, {line, Tone::strong}});
      status = {};
    }
  }
  return table.render(colour);
}

std::string console_workload(const Report& report, const WorkloadReport& workload, Colour colour) {
  TextTable heading = TextTable::plain(3);
  heading.add_row({{workload_title(report, workload), Tone::strong},
                   {outcome_text(workload), outcome_tone(workload, report.strict)},
                   {"(" + workload_context(workload) + ")", Tone::faint}});

  // A diff without rows is one line, which needs no space of its own.
  std::string checks = checks_section(workload, report.strict, colour);
  std::string kernels = kernels_section(workload, colour);
  if (workload.kernels && workload.kernels->changes.empty()) {
    checks += kernels;
    kernels.clear();
  }

  std::string body;
  for (const std::string& section :
       {causes_section(workload, colour), checks, kernels, idle_section(workload, colour),
        ranks_section(workload, colour), notes_section(workload, colour)}) {
    body.append(body.empty() || section.empty() ? "" : "\n").append(section);
  }
  return heading.render(colour) + body;
}

}  // namespace

std::string render_console(const Report& report, Colour colour) {
  std::string text = console_headline(report, colour);
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    text.append("\n").append(console_workload(report, *workload, colour));
  }
  return text;
}

}  // namespace perfgate
