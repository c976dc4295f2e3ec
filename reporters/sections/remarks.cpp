// The sections that are sentences: differences, the problem and notes.

#include "reporters/sections/sections.hpp"

namespace perfgate::doc {
namespace {

Text setting(const std::string& value) {
  return code(value.empty() ? "(not set)" : value);
}

}  // namespace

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
