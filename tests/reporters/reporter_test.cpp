#include "reporters/reporter.hpp"

#include <gmock/gmock.h>

#include <string_view>
#include <vector>

#include "tests/support/example_report.hpp"
#include "tests/support/files.hpp"

namespace perfgate {
namespace {

TEST(FileReporters, EachMatchesTheGoldenFileOfItsName) {
  std::vector<std::string_view> files;
  for (const Reporter& reporter : file_reporters()) {
    files.push_back(reporter.file);
    // The page is mostly style and script; document/html looks at it in a browser.
    if (reporter.file != "report.html") {
      test::expect_golden(reporter.file, reporter.render(test::example_report()));
    }
  }
  EXPECT_THAT(files, testing::ElementsAre("report.md", "junit.xml", "report.html",
                                          "perfgate-code-quality.json"));
}

}  // namespace
}  // namespace perfgate
