#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/formats/survey_json.hpp"
#include "framework/system/atomic_file.hpp"
#include "reporters/document/html/html.hpp"
#include "reporters/document/terminal.hpp"
#include "reporters/pages/history.hpp"
#include "tests/framework/history/recorded_runs.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

constexpr const char* k_markup = "'\"></title><script>acted=1</script><img src=x>##[error]\x1b[31m";

/// `calm` is within its budget, and `crept` took a step beyond its own at commit 12.
Survey example_survey() {
  RecordedRuns calm;
  RecordedRuns crept;
  const Measurement baseline = calm.run(900);
  for (int commit = 0; commit < 20; ++commit) {
    calm.add(calm.run(900));
    crept.add(crept.run(900, commit < 12 ? 100 : 160));
  }
  Survey survey{"main", calm.commits, 20, {calm.survey(&baseline), crept.survey(&baseline)}};
  survey.workloads[0].name = "calm";
  survey.workloads[1].name = "crept";
  history::sort_worst_first(survey.workloads);
  return survey;
}

TEST(HistoryPage, OnATerminalIsAsItsGoldenFile) {
  expect_golden(
      "history.txt",
      to_terminal(doc::history_page(example_survey(), doc::Detail::brief, {}), Colour::off));
}

TEST(HistoryPage, HasNoTextThatActsOnATerminal) {
  Survey survey = example_survey();
  survey.branch = survey.commits[12].subject = survey.workloads[0].name = k_markup;
  for (const std::string& text :
       {format_survey(survey),
        to_terminal(doc::history_page(survey, doc::Detail::brief, {}), Colour::off)}) {
    EXPECT_THAT(
        text, testing::Not(testing::AnyOf(testing::HasSubstr("##["), testing::HasSubstr("\x1b"))));
  }
}

TEST(HistoryPage, InABrowserShowsTheWorstFirstWithPlotsLinksAndKernels) {
  if (!ask_program({"chromium", "--version"}).output) {
    GTEST_SKIP() << "there is no chromium in PATH";
  }
  Survey survey = example_survey();
  survey.commits[12].subject = k_markup;
  const TemporaryFolder folder;
  const Path page = folder.path() / "index.html";
  write_file(page, to_html(doc::history_page(survey, doc::Detail::full,
                                             {"https://forge.example/a/b/blob", ""})));
  const Path script = source_file("tests/reporters/document/html/scenarios.py");
  EXPECT_EQ(wait_for(spawn({"python3", "-B", script, "chromium", page, "dashboard"},
                           current_variables(), {})),
            0);
}

TEST(CommitLinks, LeadToTheForgeOfTheRemoteWithoutItsCredentials) {
  const std::string id(40, 'a');
  for (const char* remote : {"https://me:secret@forge.example/a/b.git", "git@forge.example:a/b.git",
                             "ssh://git@forge.example:22/a/b/"}) {
    EXPECT_EQ(CommitLinks("", remote).address_of(id), "https://forge.example/a/b/commit/" + id);
  }
  EXPECT_EQ(CommitLinks("https://lab.example/a/-/blob", "").address_of(id),
            "https://lab.example/a/-/commit/" + id);
  for (const char* remote :
       {"", "../b.git", "./a:b", "file:///b", "https://forge.example/b?token=1"}) {
    EXPECT_EQ(CommitLinks("", remote).address_of(id), "") << remote;
  }
}

}  // namespace
}  // namespace perfgate::test
