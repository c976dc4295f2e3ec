#include <gtest/gtest.h>

#include "framework/importers/import.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/trace/steps/steps.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

/// Expects its launches alone to show the steps that `file` marks, if it marks two or more.
bool is_checked(const Path& file) {
  Trace trace = import_file(file);
  const Steps marked = find_steps(trace);
  const std::size_t steps = most_steps(marked.times);
  if (steps < 2 || marked.marker->is_in_launches()) {
    return false;
  }
  trace.spans.clear();
  const std::size_t found = most_steps(find_steps(trace).times);
  // An optimizer's steps begin after its first update, but launches may show that iteration too.
  const bool has_first = marked.marker->kind == StepMarker::Kind::optimizer && found == steps + 1;
  EXPECT_EQ(found, steps + (has_first ? 1 : 0)) << file;
  return true;
}

TEST(StepsWithoutTheirMarks, AreThoseOfEachRecording) {
  for (const char* folder :
       {"examples/recordings", "tests/fixtures/gallery", "tests/fixtures/ranks"}) {
    EXPECT_GT(std::ranges::count_if(matching_files(source_file(folder), "*.trace"), is_checked), 0);
  }
}

TEST(StepsWithoutTheirMarks, AreThoseOfEachCorpusFile) {
  for (const char* tool : {"kineto", "nsys"}) {
    const std::optional<Path> folder = corpus_file(tool);
    if (!folder) {
      GTEST_SKIP() << "the corpus is absent; set PERFGATE_CORPUS";
    }
    EXPECT_GT(std::ranges::count_if(matching_files(*folder, "*"), is_checked), 0);
  }
}

}  // namespace
}  // namespace perfgate::test
