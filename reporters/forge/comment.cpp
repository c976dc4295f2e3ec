#include "reporters/forge/comment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/names.hpp"
#include "framework/base/text.hpp"
#include "framework/model/provenance.hpp"
#include "reporters/document/markdown.hpp"
#include "reporters/pages/comment.hpp"
#include "reporters/pages/report.hpp"
#include "reporters/sections/headline.hpp"
#include "reporters/wording.hpp"

namespace perfgate::forge {
namespace {

constexpr std::size_t k_most_sections = 50;
/// These bound the parts of a comment that are left out last, or never.
constexpr std::size_t k_longest_name = 120;
constexpr std::size_t k_longest_summary = 300;
constexpr std::size_t k_longest_note = 2000;

constexpr EnumNames<Result, 6> k_result_words{
    {"skipped", "report", "passed", "passed", "undecided", "failed"}};

Tone tone_of(Result result) {
  switch (result) {
    case Result::skipped:
    case Result::reported: return Tone::plain;
    case Result::passed: return Tone::good;
    case Result::doubtful: return Tone::warning;
    case Result::undecided:
    case Result::failed: break;
  }
  return Tone::bad;
}

std::string shortened(std::string_view text, std::size_t width = k_longest_name) {
  return ellipsize(valid_utf8(text), width);
}

/// By suite and GPU, with overlong names and notes cut.
std::map<std::pair<std::string, std::string>, Report> parts_of(const Report& report) {
  std::map<std::pair<std::string, std::string>, Report> parts;
  const auto part = [&](const std::string& suite, const std::string& gpu) -> Report& {
    const Report empty{Verdict::passed, report.strict, report.baselines_from, report.revision};
    return parts.try_emplace({suite, gpu}, empty).first->second;
  };
  for (WorkloadReport workload : report.workloads) {
    for (std::string* name : {&workload.suite, &workload.name, &workload.gpu}) {
      *name = shortened(*name);
    }
    for (std::string& note : workload.notes) {
      note = shortened(note, k_longest_note);
    }
    Report& own = part(workload.suite, workload.gpu.empty() ? k_unknown_gpu : workload.gpu);
    own.outcome = std::max(own.outcome, workload.outcome);
    own.workloads.push_back(std::move(workload));
  }
  for (const SkippedWorkload& workload : report.skipped) {
    const std::string suite = shortened(workload.suite);
    part(suite, "").skipped.push_back({suite, shortened(workload.name), shortened(workload.since)});
  }
  return parts;
}

Result result_of(const doc::Banner& banner) {
  if (banner.tone == Tone::bad) {
    return banner.word == "undecided" ? Result::undecided : Result::failed;
  }
  if (banner.tone == Tone::plain) {
    return Result::skipped;
  }
  return banner.tone == Tone::good ? Result::passed : Result::doubtful;
}

doc::Text at_commit(const std::string& commit) {
  return commit.empty() ? "" : " at " + doc::code(revision_text({commit}));
}

doc::Text subject_of(const Section& section) {
  return doc::code(section.suite) + (section.gpu.empty() ? "" : " on " + doc::code(section.gpu));
}

doc::Banner banner_of(doc::Text title, const Section& section) {
  return {.title = std::move(title), .tone = tone_of(section.result), .clauses = {section.summary}};
}

/// The top of a comment with several sections, which are in order of need.
doc::Blocks overview(const std::vector<Section>& sections, const std::string& commit,
                     bool names_gates) {
  doc::Table table{{doc::text_column("result"), doc::text_column("suite"), doc::text_column("GPU"),
                    doc::text_column("gate")}};
  std::map<Result, std::size_t, std::greater<>> counts;
  std::size_t outdated = 0;
  for (const Section& section : sections) {
    doc::Text result(k_result_words.of(section.result), tone_of(section.result));
    if (section.commit == commit) {
      ++counts[section.result == Result::doubtful ? Result::passed : section.result];
    } else {
      ++outdated;
      result = "outdated, last run" + at_commit(section.commit);
    }
    table.rows.push_back({result, doc::code(section.suite), doc::code(section.gpu),
                          doc::code(names_gates ? section.gate : "")});
  }
  const Result worst = sections.front().result;
  const bool may_yet_fail = outdated > 0 && tone_of(worst) != Tone::bad;
  doc::Banner banner{.title = fmt::format("perfgate {}{}", k_result_words.of(worst),
                                          may_yet_fail ? " so far" : "") +
                              at_commit(commit),
                     .tone = may_yet_fail ? Tone::warning : tone_of(worst)};
  for (const auto& [result, count] : counts) {
    banner.clauses.push_back(fmt::format(
        "{} {}", count, result == Result::reported ? "not gated" : k_result_words.of(result)));
  }
  if (outdated > 0) {
    banner.clauses.push_back(fmt::format("{} not yet reported for this commit", outdated));
  }
  return {banner, {std::move(table), doc::Importance::check}};
}

/// Shares `room` out evenly, and what one body does not need goes to the longer ones.
void fit_bodies(std::vector<Section>& sections, std::size_t room) {
  std::vector<Section*> shortest_first;
  shortest_first.reserve(sections.size());
  for (Section& section : sections) {
    shortest_first.push_back(&section);
  }
  std::ranges::sort(shortest_first, {}, [](const Section* one) { return one->body.size(); });
  for (std::size_t left = sections.size(); Section * section : shortest_first) {
    const std::size_t share = room / left--;
    if (section->body.size() > share && !section->page.empty()) {
      section->body = to_markdown(section->page, share);
    }
    section->body = cut_markdown(section->body, share);
    room -= section->body.size();
  }
}

}  // namespace

std::vector<Section> sections_of(const Report& report, const Origin& origin) {
  const auto parts = parts_of(report);
  if (parts.empty()) {
    throw Error("", "this report has no workloads", "check --only and --shard of 'perfgate run'");
  }
  if (parts.size() > k_most_sections) {
    throw Error("", fmt::format("this report has over {} pairs of suite and GPU", k_most_sections),
                "a comment has no room for so many; put the workloads in fewer suites");
  }
  const bool gates = gating_checks(report) > 0 || is_skipped(report);
  const std::string& commit =
      origin.head_commit.empty() ? report.revision.commit : origin.head_commit;
  std::vector<Section> sections;
  for (const auto& [key, part] : parts) {
    const auto& [suite, gpu] = key;
    const doc::Banner banner = headline(part);
    const bool only_reports =
        gates && !gpu.empty() && std::ranges::none_of(part.workloads, is_judged);
    const auto crashed = [](const WorkloadReport& one) { return one.problem.has_value(); };
    doc::Blocks page = gpu.empty() ? doc::skipped_workloads(part)
                                   : doc::comment_page(part, origin.head_commit, origin.run_url,
                                                       {origin.files_url, report.revision});
    sections.push_back(
        {.gate = shortened(origin.gate),
         .suite = suite,
         .gpu = gpu,
         .order = origin.order,
         .commit = shortened(commit),
         .result = only_reports ? Result::reported : result_of(banner),
         .summary = only_reports ? "none of these checks gates"
                                 : shortened(banner.sentence(), k_longest_summary),
         .is_stand_in =
             gpu.empty() || (gpu == k_unknown_gpu && std::ranges::all_of(part.workloads, crashed)),
         .body = to_markdown(page),
         .page = std::move(page)});
  }
  return sections;
}

std::string render_comment(std::vector<Section> sections, std::size_t limit) {
  const std::string commit = sections.at(0).commit;
  std::ranges::sort(sections, {}, [&](const Section& one) {
    return std::tuple(one.commit != commit, -static_cast<int>(one.result), one.suite, one.gpu,
                      one.gate);
  });
  const bool names_gates = std::ranges::any_of(
      sections, [&](const Section& one) { return one.gate != sections[0].gate; });
  const bool is_one = sections.size() == 1;
  std::string text(k_comment_marker);
  if (!is_one) {
    text += "\n" + to_markdown(overview(sections, commit, names_gates), limit / 4);
  }
  std::vector<std::string> headings;
  std::size_t size = text.size();
  for (Section& section : sections) {
    const std::string word(k_result_words.of(section.result));
    const doc::Text title =
        is_one
            ? "perfgate " + word + at_commit(section.commit) + ": " + subject_of(section)
            : subject_of(section) +
                  (names_gates && !section.gate.empty() ? " in " + doc::code(section.gate) : "") +
                  ": " + word;
    const bool is_current = section.commit == commit;
    headings.push_back(is_current ? "\n" + to_markdown({banner_of(title, section)}) : "");
    section.body = is_current ? section.body : "";
    size += headings.back().size() + wrapped(section, "").size();
  }
  fit_bodies(sections, limit - std::min(limit, size));
  for (std::size_t i = 0; i < sections.size(); ++i) {
    text += headings[i] + wrapped(sections[i], sections[i].body);
  }
  return text;
}

}  // namespace perfgate::forge
