#include "reporters/pages/bisect.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"

namespace perfgate::doc {
namespace {

constexpr std::size_t k_most_candidate_rows = 30;
/// A commit with less of the difference between the ends is not all of its cause.
constexpr double k_most_of_it = 0.8;

Banner bisect_banner(const BisectResult& result) {
  const std::string bad = short_id(result.commits.back().id);
  const std::string good = short_id(result.commits.front().id);
  if (const std::optional<std::size_t> culprit = result.culprit()) {
    const Commit& commit = result.commits[*culprit];
    return {"found", {}, Tone::bad, {fmt::format("{} {}", commit.id, commit.subject)}};
  }
  if (result.candidates.empty()) {
    return {
        "same", {}, Tone::good, {fmt::format("no figure is worse at {} than at {}", bad, good)}};
  }
  const char* why = result.share
                        ? "those that cannot be measured hide which"
                        : "noise hides which, it built up over several, or a step was taken back";
  why = result.progress.target ? why
                               : "the ends may differ, but noise leaves that open; raise runs.max";
  return {"undecided",
          {},
          Tone::warning,
          {fmt::format("{} of {} remain: {}", result.candidates.size(),
                       counted(result.commits.size() - 1, "commit"), why)}};
}

List followed_figure(const BisectResult& result) {
  if (!result.progress.target) {
    return {};
  }
  const BisectTarget& target = *result.progress.target;
  List list{
      {{"figure",
        code(target.suite + "/" + target.workload) + " " +
            code(check_name({{target.metric, target.scope}})) + ": " +
            from_to(format_value(target.good, target.unit), format_value(target.bad, target.unit)) +
            fmt::format(" over {}, searched in {}", counted(result.commits.size() - 1, "commit"),
                        counted(result.progress.trials.size(), "trial"))}}};
  if (result.share && *result.share < k_most_of_it) {
    list.items.push_back({"note", fmt::format("That makes about {:.0f}% of the difference. Bisect "
                                              "before it and after it for the rest.",
                                              100 * *result.share)});
  }
  for (const auto& [place, cause] : result.progress.skipped) {
    list.items.push_back(
        {"skipped", code(short_id(result.commits[place].id)) + ": " + cause, Tone::warning});
  }
  return list;
}

}  // namespace

Blocks bisect_page(const BisectResult& result) {
  Blocks page{bisect_banner(result), followed_figure(result)};
  if (result.culprit()) {
    return page;
  }
  Table table{
      {text_column("candidate"), text_column("day"), text_column("subject", Column::Place::cut)}};
  for (std::size_t i = 0; i < std::min(result.candidates.size(), k_most_candidate_rows); ++i) {
    const Commit& commit = result.commits[result.candidates[i]];
    table.rows.push_back({code(short_id(commit.id)), commit.day, commit.subject});
  }
  page.emplace_back(std::move(table));
  page.emplace_back(Caption{
      result.candidates.size() > k_most_candidate_rows ? "--format json lists them all" : ""});
  return page;
}

}  // namespace perfgate::doc
