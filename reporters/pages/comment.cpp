#include "reporters/pages/comment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "framework/base/text.hpp"
#include "reporters/pages/report.hpp"
#include "reporters/wording.hpp"

namespace perfgate::doc {
namespace {

/// This bounds a part of the comment that is never left out.
constexpr std::size_t k_longest_argument = 200;
constexpr std::size_t k_most_named_workloads = 3;

bool needs_a_look(const Report& report, const WorkloadReport& workload) {
  return outcome_tone(workload, report.strict) != Tone::good;
}

/// The sections of `workload`, with the details in a fold. So are the checks that passed, unless
/// there are so many that they are only counted.
Blocks with_details_folded(const Report& report, WorkloadReport workload,
                           const SourceLinks& links) {
  WorkloadReport passed;
  if (workload.checks.size() <= k_most_listed_checks) {
    const auto has_passed = [](const Check& check) { return check.verdict == Verdict::passed; };
    std::ranges::copy_if(workload.checks, std::back_inserter(passed.checks), has_passed);
    std::erase_if(workload.checks, has_passed);
  }

  Group more{"More on " + code(workload_title(report, workload)), checks_section({passed}),
             Group::Kind::fold};
  more.blocks.front().importance = Importance::detail;
  Blocks blocks;
  for (Block& block : all_sections({workload, report.strict, Detail::brief, links})) {
    (block.importance == Importance::detail ? more.blocks : blocks).push_back(std::move(block));
  }
  blocks.emplace_back(std::move(more));
  return blocks;
}

/// Each distinct item of a section that is one list, once, with the workloads that it is about.
List shared_items(const Report& report, Blocks (*section)(const Topic&)) {
  List list;
  std::map<std::string, std::vector<std::string_view>> about;
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    const Blocks blocks = section({*workload});
    for (const Item& item : std::get<List>(blocks.front().content).items) {
      std::vector<std::string_view>& names = about[item.text.plain()];
      if (names.empty()) {
        list.items.push_back(item);
      }
      names.emplace_back(workload->name);
    }
  }
  for (Item& item : list.items) {
    const std::vector<std::string_view>& names = about[item.text.plain()];
    const std::size_t named = std::min(names.size(), k_most_named_workloads);
    for (std::size_t i = 0; i < named; ++i) {
      item.text = item.text + (i == 0 ? " (" : ", ") + code(names[i]);
    }
    item.text = item.text +
                (named < names.size() ? fmt::format(" and {} more)", names.size() - named) : ")");
  }
  return list;
}

/// `value` as one word for a shell, or `placeholder` if it would not be read as a plain argument.
std::string argument(const std::string& value, const char* placeholder) {
  return value.empty() || value.starts_with('-') || value.size() > k_longest_argument
             ? placeholder
             : shell_join(std::span(&value, 1));
}

bool any_check_is(const Report& report, Verdict verdict) {
  return std::ranges::any_of(report.workloads, [&](const WorkloadReport& workload) {
    return std::ranges::count(workload.checks, verdict, &Check::verdict) > 0;
  });
}

bool any_check_is(const Report& report, Undecided reason) {
  return std::ranges::any_of(report.workloads, [&](const WorkloadReport& workload) {
    return std::ranges::count(workload.checks, reason, &Check::undecided) > 0;
  });
}

std::string command_to_reproduce(const Report& report, const WorkloadReport& worst) {
  std::string command = "perfgate run " + argument(worst.suite_file, "SUITE");
  if (needs_a_look(report, worst) && report.workloads.size() > 1) {
    // As a glob, a name that was cut still selects its workload.
    command += " --only " + argument(replace_all(worst.name, "\u2026", "*"), "WORKLOAD");
  }
  if (worst.baseline && worst.baseline->paired) {
    command += " --against " + argument(worst.baseline->file, "REF");
  }
  if (!report.baselines_from.empty()) {
    command += " --baselines-from " + argument(report.baselines_from, "REF");
  }
  if (worst.level) {
    command += " --history " + argument(worst.level->history, "REF");
  }
  return report.strict ? command + " --strict" : command;
}

/// Empty if there is no change to accept.
Text how_to_accept(const Report& report, const WorkloadReport& worst) {
  const bool paired = worst.baseline && worst.baseline->paired;
  const bool slower =
      any_check_is(report, Verdict::regressed) || any_check_is(report, Undecided::beyond_limit);
  Text text;
  if (any_check_is(report, Undecided::implausible_gain) ||
      (!paired && (slower || any_check_is(report, Verdict::improved) ||
                   any_check_is(report, Verdict::no_baseline)))) {
    text = "run " + code("perfgate bless " + argument(worst.suite_file, "SUITE")) +
           " on the same GPU model, or " + code("perfgate bless --from DIR") +
           " on this run's output, and commit the baseline. ";
  }
  if (any_check_is(report, Verdict::over_budget) || (paired && slower)) {
    text =
        text + (text.empty() ? "change the limit in the suite. "
                             : "For a check that is over budget, change its limit in the suite. ");
  }
  if (text.empty()) {
    return text;
  }
  return text + "If the gate reads the base branch, a maintainer then adds the label " +
         code("perfgate-accept") + ", which passes " + code("--accept-changes") + ".";
}

}  // namespace

Blocks comment_page(const Report& report, const std::string& head_commit,
                    const std::string& run_url, const SourceLinks& links) {
  const std::vector<const WorkloadReport*> workloads = worst_first(report.workloads);
  Blocks page;
  Blocks folds;
  for (const WorkloadReport* workload : workloads) {
    WorkloadReport own = *workload;
    own.notes.clear();
    own.differences.clear();
    if (needs_a_look(report, own)) {
      page.push_back(workload_group(report, own, with_details_folded(report, own, links)));
    } else {
      folds.push_back(
          workload_group(report, own, all_sections({own, report.strict, Detail::brief, links})));
    }
  }
  // These are never folded, since they can say that a pass means less than it seems to.
  page.emplace_back(Group{"Notes",
                          {{shared_items(report, notes_section), Importance::note},
                           {shared_items(report, differences_section), Importance::cause}}});
  append(page, std::move(folds));

  // What a forge checks out is often a merge commit, which the pull request does not list.
  const bool is_head =
      !report.revision.dirty && (head_commit.empty() || head_commit == report.revision.commit);
  const List advice{{{"to reproduce", code(command_to_reproduce(report, *workloads.front()))},
                     {"to accept the change", how_to_accept(report, *workloads.front())},
                     {"measured at", code(is_head ? "" : revision_text(report.revision))},
                     {"full reports", link(run_url)}}};
  page.emplace_back(Group{.blocks = {advice}});
  return page;
}

}  // namespace perfgate::doc
