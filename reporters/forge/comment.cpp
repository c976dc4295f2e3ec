#include "reporters/forge/comment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "reporters/document/markdown.hpp"
#include "reporters/pages/comment.hpp"
#include "reporters/sections/headline.hpp"
#include "reporters/wording.hpp"

namespace perfgate::forge {
namespace {

constexpr std::size_t k_most_comments = 50;
/// These bound the parts of a comment that are left out last, or never.
constexpr std::size_t k_longest_name = 120;
constexpr std::size_t k_longest_note = 2000;

void shorten(std::string& text, std::size_t width) {
  text = ellipsize(valid_utf8(text), width);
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
    for (std::string& note : workload.notes) {
      shorten(note, k_longest_note);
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
  doc::Banner banner = subject.report_only ? doc::Banner{.title = "perfgate report",
                                                         .clauses = {"none of these checks gates"}}
                                           : headline(subject.report);
  banner.title = banner.title + ": " + doc::code(subject.suite) + " on " + doc::code(subject.gpu);
  doc::Blocks page{banner};
  append(page, doc::comment_page(subject.report, origin.head_commit, origin.run_url,
                                 {origin.files_url, subject.report.revision}));
  const std::string marker = to_string(subject.marker(origin.order)) + "\n";
  return marker + to_markdown(page, limit - std::min(limit, marker.size()));
}

}  // namespace perfgate::forge
