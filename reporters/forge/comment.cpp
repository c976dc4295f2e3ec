#include "reporters/forge/comment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "reporters/forge/draft.hpp"
#include "reporters/markdown_escape.hpp"
#include "reporters/wording.hpp"

namespace perfgate::forge {
namespace {

using markdown::code;

constexpr std::size_t k_most_comments = 50;
/// These bound the parts of a comment that are never left out.
constexpr std::size_t k_longest_name = 120;
constexpr std::size_t k_longest_argument = 200;
constexpr std::size_t k_longest_note = 2000;
constexpr std::size_t k_most_named_workloads = 3;

void shorten(std::string& text, std::size_t width) {
  text = ellipsize(valid_utf8(text), width);
}

bool needs_a_look(const Report& report, const WorkloadReport& workload) {
  return outcome_tone(workload, report.strict) != Tone::good;
}

void add_checks(Draft& draft, Importance importance, const std::vector<const Check*>& checks,
                bool strict) {
  draft.add(importance, markdown::check_table(checks, strict));
  draft.add(std::min(importance, Importance::evidence), markdown::check_remarks(checks));
}

void add_kernels(Draft& draft, Importance importance, const WorkloadReport& workload) {
  draft.add(importance, markdown::kernel_table(workload));
  draft.add(importance, markdown::kernel_summary(workload));
}

void add_in_full(Draft& draft, const Report& report, const WorkloadReport& workload) {
  std::vector<const Check*> notable;
  std::vector<const Check*> passed;
  for (const Check* check : worst_first(workload.checks)) {
    (check->verdict == Verdict::passed ? passed : notable).push_back(check);
  }
  draft.open(markdown::heading(report, workload));
  draft.add(Importance::cause, markdown::problem_list(workload));
  draft.add(Importance::cause, markdown::finding_list(workload));
  draft.add(Importance::evidence, markdown::problem_log(workload));
  add_checks(draft, Importance::check, notable, report.strict);
  add_kernels(draft, Importance::evidence, workload);
  draft.add(Importance::evidence, markdown::context_line(workload));

  draft.open(fmt::format("<details>\n<summary>More on {}</summary>\n",
                         markdown::html_code(workload_title(report, workload))),
             std::string(markdown::k_fold_end));
  add_checks(draft, Importance::detail, passed, report.strict);
  draft.add(Importance::detail, markdown::idle_table(workload));
  draft.add(Importance::detail, markdown::rank_table(workload));
}

void add_folded(Draft& draft, const Report& report, const WorkloadReport& workload) {
  draft.open(markdown::folded_heading(report, workload), std::string(markdown::k_fold_end));
  draft.add(Importance::passed, markdown::finding_list(workload));
  add_checks(draft, Importance::detail, worst_first(workload.checks), report.strict);
  add_kernels(draft, Importance::detail, workload);
  draft.add(Importance::detail, markdown::idle_table(workload));
  draft.add(Importance::detail, markdown::rank_table(workload));
  draft.add(Importance::passed, markdown::context_line(workload));
}

/// Each distinct line of `lines_of`, once, with the workloads that it is about.
template <typename Lines>
markdown::Rows remarks(const Report& report, std::string_view label, Lines lines_of) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<const WorkloadReport*>> about;
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    for (const std::string& line : lines_of(*workload)) {
      if (!about.contains(line)) {
        order.push_back(line);
      }
      about[line].push_back(workload);
    }
  }
  markdown::Rows list;
  for (const std::string& line : order) {
    const std::vector<const WorkloadReport*>& workloads = about[line];
    std::string names;
    for (std::size_t i = 0; i < std::min(workloads.size(), k_most_named_workloads); ++i) {
      names.append(i == 0 ? "" : ", ").append(code(workloads[i]->name));
    }
    if (workloads.size() > k_most_named_workloads) {
      names += fmt::format(" and {} more", workloads.size() - k_most_named_workloads);
    }
    list.rows.push_back(markdown::item(label, fmt::format("{} ({})", line, names)));
  }
  return list;
}

/// These are never folded, since they can say that a pass means less than it seems to.
void add_notes(Draft& draft, const Report& report) {
  draft.open("### Notes\n");
  draft.add(Importance::note, remarks(report, "Note", [](const WorkloadReport& workload) {
              std::vector<std::string> lines;
              for (std::string note : workload.notes) {
                shorten(note, k_longest_note);
                lines.push_back(markdown::prose(note));
              }
              return lines;
            }));
  draft.add(Importance::cause, remarks(report, "Differs", [](const WorkloadReport& workload) {
              std::vector<std::string> lines(workload.differences.size());
              std::ranges::transform(workload.differences, lines.begin(),
                                     markdown::difference_text);
              return lines;
            }));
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

std::string advice(const Report& report, const Origin& origin) {
  const WorkloadReport& worst = *worst_first(report.workloads).front();
  const std::string suite = argument(worst.suite_file, "SUITE");
  const bool paired = worst.baseline && worst.baseline->paired;
  std::string command = "perfgate run " + suite;
  if (needs_a_look(report, worst) && report.workloads.size() > 1) {
    // As a glob, a name that was cut still selects its workload.
    command += " --only " + argument(replace_all(worst.name, "\u2026", "*"), "WORKLOAD");
  }
  command += paired ? " --against " + argument(worst.baseline->file, "REF") : "";
  command += report.baselines_from.empty()
                 ? ""
                 : " --baselines-from " + argument(report.baselines_from, "REF");
  command += report.strict ? " --strict" : "";
  std::string text = "---\n\n" + markdown::item("To reproduce", code(command));

  std::string accept;
  const bool slower =
      any_check_is(report, Verdict::regressed) || any_check_is(report, Undecided::beyond_limit);
  if (any_check_is(report, Undecided::implausible_gain) ||
      (!paired && (slower || any_check_is(report, Verdict::improved) ||
                   any_check_is(report, Verdict::no_baseline)))) {
    accept = fmt::format(
        "run {} on the same GPU model, or `perfgate bless --from DIR` on this run's output, and "
        "commit the baseline. ",
        code("perfgate bless " + suite));
  }
  if (any_check_is(report, Verdict::over_budget) || (paired && slower)) {
    accept += accept.empty() ? "change the limit in the suite. "
                             : "For a check that is over budget, change its limit in the suite. ";
  }
  if (!accept.empty()) {
    text += markdown::item("To accept the change",
                           accept +
                               "If the gate reads the base branch, a maintainer then adds the "
                               "label that makes the workflow pass `--accept-changes`.");
  }
  // What a forge checks out is often a merge commit, which the pull request does not list.
  if (!origin.head_commit.empty() && origin.head_commit != report.revision.commit) {
    text += markdown::item("Head commit", code(revision_text({origin.head_commit})));
  }
  return text +
         markdown::item("Full reports", origin.run_url.empty() ? "" : "<" + origin.run_url + ">");
}

std::string verdict_of(const Subject& subject) {
  const std::string about = fmt::format(": {} on {}", code(subject.suite), code(subject.gpu));
  return subject.report_only
             ? fmt::format("## perfgate report{}\n\n**Result:** none of these checks gates.\n",
                           about)
             : markdown::top(subject.report, about);
}

}  // namespace

Marker Subject::marker(RunOrder order) const {
  const auto has_problem = [](const WorkloadReport& one) { return one.problem.has_value(); };
  return {safe_file_name(suite), safe_file_name(gpu), order,
          std::ranges::all_of(report.workloads, has_problem)};
}

std::vector<Subject> subjects_of(const Report& report) {
  std::vector<Subject> subjects;
  for (WorkloadReport workload : report.workloads) {
    for (std::string* name : {&workload.suite, &workload.name, &workload.gpu}) {
      shorten(*name, k_longest_name);
    }
    auto subject = std::ranges::find_if(subjects, [&](const Subject& other) {
      return other.suite == workload.suite && other.gpu == workload.gpu;
    });
    if (subject == subjects.end()) {
      subject = subjects.insert(
          subject, {workload.suite,
                    workload.gpu,
                    {Verdict::passed, report.strict, report.baselines_from, report.revision}});
    }
    if (subjects.size() > k_most_comments) {
      throw Error("", fmt::format("this report would make over {} comments", k_most_comments),
                  "there is one for each suite and GPU; put the workloads in fewer suites");
    }
    subject->report.outcome = std::max(subject->report.outcome, workload.outcome);
    subject->report.workloads.push_back(std::move(workload));
  }
  if (subjects.empty()) {
    throw Error("", "this report has no workloads", "check --only and --shard of 'perfgate run'");
  }
  for (Subject& subject : subjects) {
    subject.report_only =
        gating_checks(report) > 0 && std::ranges::none_of(subject.report.workloads, is_judged);
  }
  return subjects;
}

std::string render_comment(const Subject& subject, const Origin& origin, std::size_t limit) {
  const Report& report = subject.report;
  const std::vector<const WorkloadReport*> workloads = worst_first(report.workloads);
  Draft draft;
  for (const WorkloadReport* workload : workloads) {
    if (needs_a_look(report, *workload)) {
      add_in_full(draft, report, *workload);
    }
  }
  add_notes(draft, report);
  for (const WorkloadReport* workload : workloads) {
    if (!needs_a_look(report, *workload)) {
      add_folded(draft, report, *workload);
    }
  }
  return draft.fit(markdown::blocks({to_string(subject.marker(origin.order)), verdict_of(subject)}),
                   advice(report, origin), limit);
}

}  // namespace perfgate::forge
