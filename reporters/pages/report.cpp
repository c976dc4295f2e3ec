#include "reporters/pages/report.hpp"

#include <algorithm>

#include "reporters/document/html/html.hpp"
#include "reporters/document/markdown.hpp"
#include "reporters/sections/headline.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace doc {
namespace {

/// A step may write 1 MiB, and this leaves room for what others add.
constexpr std::size_t k_largest_summary = 900'000;

Blocks report_page(const Report& report, Detail detail, const SourceLinks& links = {}) {
  Blocks page{headline(report)};
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    page.push_back(
        workload_group(report, *workload, all_sections({*workload, report.strict, detail, links})));
  }
  append(page, skipped_workloads(report));
  return page;
}

}  // namespace

Blocks skipped_workloads(const Report& report) {
  List list;
  for (const SkippedWorkload& workload : report.skipped) {
    list.items.push_back({"skipped", code(workload.suite + "/" + workload.name) +
                                         ", whose paths are as in " + code(workload.since)});
  }
  return list.items.empty() ? Blocks() : Blocks{{std::move(list), Importance::passed}};
}

Blocks all_sections(const Topic& topic) {
  Blocks blocks;
  Blocks titled;
  for (const auto& [write, importance, title] : k_sections) {
    Blocks section = write(topic);
    for (Block& block : section) {
      block.importance = std::min(block.importance, importance);
    }
    if (topic.detail == Detail::full && !title.empty()) {
      titled.emplace_back(Group{title, std::move(section)});
    } else {
      append(blocks, std::move(section));
    }
  }
  append(blocks, std::move(titled));
  return blocks;
}

Block workload_group(const Report& report, const WorkloadReport& workload, Blocks blocks) {
  const Tone tone = outcome_tone(workload, report.strict);
  const bool passed = tone == Tone::good;
  if (passed) {
    for (auto& [content, importance] : blocks) {
      importance = importance >= Importance::cause ? Importance::passed : Importance::detail;
    }
  }
  return {Group{.title = code(workload_title(report, workload)),
                .blocks = std::move(blocks),
                .kind = passed ? Group::Kind::fold : Group::Kind::open,
                .status = outcome_text(workload),
                .tone = tone,
                .context = workload_context(workload)},
          passed ? Importance::passed : Importance::evidence};
}

}  // namespace doc

std::string render_console(const Report& report, Colour colour) {
  return to_terminal(doc::report_page(report, doc::Detail::brief), colour);
}

std::string render_markdown(const Report& report) {
  return to_markdown(doc::report_page(report, doc::Detail::brief));
}

std::string render_step_summary(const Report& report, const SourceLinks& links) {
  return to_markdown(doc::report_page(report, doc::Detail::brief, links), doc::k_largest_summary);
}

std::string render_html(const Report& report) {
  doc::Blocks page = doc::report_page(report, doc::Detail::full);
  if (report.workloads.size() == 1) {
    std::get<doc::Group>(page.at(1).content).kind = doc::Group::Kind::open;
  }
  return to_html(page);
}

}  // namespace perfgate
