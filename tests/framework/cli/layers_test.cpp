#include <utility>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// What ci/check-layers makes of a tree with only this line in this file.
Outcome check_layers(const std::string& file, const std::string& line) {
  const Sandbox box;
  box.write(file, "#include <vector>\n" + line + "\n");
  return box.sh("\"$SOURCE/ci/check-layers\" .");
}

TEST(Layers, IncludesMayPointDown) {
  EXPECT_THAT(check_layers("framework/cli/a.cpp", "#include \"reporters/a.hpp\""), Exits(0));
  EXPECT_THAT(check_layers("probes/nvml/a.cpp", "#include \"framework/base/a.hpp\""), Exits(0));
  EXPECT_THAT(check_layers("probes/nvtx/a.cpp", "#include \"probes/spool/a.hpp\""), Exits(0));
}

TEST(Layers, EveryOtherIncludeFailsWithItsPlace) {
  for (const auto& [file, header] : std::vector<std::pair<std::string, std::string>>{
           {"framework/model/up.hpp", "\"framework/gate/a.hpp\""},
           {"framework/model/angled.hpp", "<framework/gate/a.hpp>"},
           {"framework/gate/sibling.cpp", "\"reporters/a.hpp\""},
           {"framework/stats/bottom.cpp", "\"framework/base/a.hpp\""},
           {"framework/gate/relative.cpp", "\"framework/gate/../cli/a.hpp\""},
           {"framework/cli/test_code.cpp", "\"tests/support/a.hpp\""},
           {"framework/runner/guest_code.cpp", "\"probes/spool/a.hpp\""},
           {"probes/spool/guest.cpp", "\"framework/base/a.hpp\""},
           {"probes/cupti/guest.cpp", "\"probes/nvml/a.hpp\""}}) {
    const Outcome outcome = check_layers(file, "#include " + header);
    EXPECT_THAT(outcome, Exits(1)) << file;
    EXPECT_THAT(outcome.out, HasSubstr(file + ":2: "));
  }
}

TEST(Layers, AFolderWithoutAPlaceFails) {
  EXPECT_THAT(check_layers("framework/misc/a.cpp", ""), Exits(1));
}

TEST(Layers, ATreeWithoutSourcesIsAnError) {
  EXPECT_THAT(check_layers("notes.txt", ""), Exits(2));
}

}  // namespace
}  // namespace perfgate::test
