// The sections that are sentences: findings, differences, the problem and notes.

#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

Item finding_item(const Finding& finding) {
  return {"cause",
          Text(finding.headline, Tone::strong) + finding.summary.substr(finding.headline.size())};
}

Group finding_card(const Finding& finding) {
  List list;
  for (const std::string& sentence : finding.evidence) {
    list.items.push_back({"", sentence});
  }
  list.items.push_back(finding.headline.empty() ? finding_item(finding)
                                                : Item{"next", finding.next_step});
  return {finding.headline, {std::move(list)}, Group::Kind::card};
}

Text setting(const std::string& value) {
  return code(value.empty() ? "(not set)" : value);
}

}  // namespace

Blocks findings_section(const Topic& topic) {
  Blocks blocks;
  for (const Finding& finding : topic.workload.findings) {
    append(blocks, {topic.detail == Detail::full ? Block(finding_card(finding))
                                                 : List{{finding_item(finding)}}});
  }
  return blocks;
}

Blocks differences_section(const Topic& topic) {
  List list;
  for (const auto& [what, baseline, current] : topic.workload.differences) {
    list.items.push_back(
        {"differs", what + ": " + from_to(setting(baseline), setting(current)), Tone::warning});
  }
  return {std::move(list)};
}

Blocks problem_section(const Topic& topic) {
  const std::optional<Problem>& problem = topic.workload.problem;
  if (!problem) {
    return {};
  }
  Blocks blocks{
      List{{{"problem", problem->cause, Tone::bad},
            {"hint", problem->remedy},
            {"log", problem->log.empty() ? "" : code(problem->log) + " in the output folder"}}},
      {Log{problem->log_tail}, Importance::evidence}};
  return topic.detail == Detail::full ? Blocks{Group{{}, blocks, Group::Kind::card}} : blocks;
}

Blocks notes_section(const Topic& topic) {
  List list;
  for (const std::string& note : topic.workload.notes) {
    list.items.push_back({"note", note});
  }
  return {std::move(list)};
}

}  // namespace perfgate::doc
