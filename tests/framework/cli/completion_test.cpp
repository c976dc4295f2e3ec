#include <regex>

#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using ::testing::Contains;
using ::testing::UnorderedElementsAre;

class Completion : public ::testing::Test {
 protected:
  Completion() {
    for (const char* file : {"a b.toml", "a.trace", "area/x"}) {
      box.write(file, "");
    }
    box.write(".complete", R"sh(source "$1"; shift
      COMP_WORDS=(perfgate "$@") COMP_CWORD=$#
      _perfgate perfgate "${COMP_WORDS[-1]}"
      printf '%s\n' "${COMPREPLY[@]}")sh");
  }

  /// What bash offers for the last of `words`, with the script that is installed.
  std::vector<std::string> offers(const std::string& words) const {
    const Path script = built_file("share/bash-completion/completions/perfgate");
    const Outcome outcome = box.sh("bash .complete '" + script.string() + "' " + words);
    EXPECT_THAT(outcome.err, IsEmpty());
    const std::vector<std::string_view> lines = split(trim(outcome.out), '\n');
    return lines.front().empty() ? std::vector<std::string>()
                                 : std::vector<std::string>(lines.begin(), lines.end());
  }

  /// The first group of each match in what `command` prints.
  std::vector<std::string> found_in(const std::string& command, const std::regex& pattern) const {
    const std::string text = box.sh(command).out;
    return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
  }

  Sandbox box;
};

TEST_F(Completion, OffersEveryCommandAndFlagThatHelpLists) {
  const auto commands = found_in("perfgate --help", std::regex("\n  ([a-z]+) "));
  ASSERT_THAT(commands, Contains("run"));
  EXPECT_THAT(offers("''"), ::testing::IsSupersetOf(commands));
  const std::regex flag("\n {2,10}(?:-., *)?(--[a-z-]+)");
  for (const std::string& command : commands) {
    std::vector<std::string> offered = offers(command + " --");
    std::erase(offered, "--");
    EXPECT_THAT(offered, ::testing::UnorderedElementsAreArray(
                             found_in("perfgate " + command + " --help", flag)));
  }
}

TEST_F(Completion, OffersChoices) {
  EXPECT_THAT(offers("export --format ''"), UnorderedElementsAre("chrome", "sqlite", "csv"));
  EXPECT_THAT(offers("diff --format = m"), ElementsAre("markdown"));
  EXPECT_THAT(offers("profile --trace cuda,nv"), UnorderedElementsAre("cuda,nvtx", "cuda,nvml"));
  EXPECT_THAT(offers("stats --report ben"), ElementsAre("benchmarks"));
  EXPECT_THAT(offers("completion z"), ElementsAre("zsh"));
}

TEST_F(Completion, OffersTheRightKindOfPath) {
  EXPECT_THAT(offers("run --strict a"), UnorderedElementsAre("a b.toml", "area"));
  EXPECT_THAT(offers("run --out a"), ElementsAre("area"));
  EXPECT_THAT(offers("stats a"), UnorderedElementsAre("a b.toml", "a.trace", "area"));
  EXPECT_THAT(offers("bless --reason a"), IsEmpty());
}

TEST_F(Completion, LeavesOurFlagsBehindAtTheProgram) {
  EXPECT_THAT(offers("profile -- perfg"), Contains("perfgate"));
  EXPECT_THAT(offers("profile -- cat --tr"), IsEmpty());
}

}  // namespace
}  // namespace perfgate::test
