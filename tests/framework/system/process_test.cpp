#include "framework/system/process.hpp"

#include <gmock/gmock.h>

#include "framework/system/atomic_file.hpp"
#include "framework/system/git.hpp"
#include "tests/support/errors.hpp"

namespace perfgate::test {
namespace {

TEST(Process, GivesOutputOnlyOnSuccess) {
  EXPECT_EQ(ask_program({"sh", "-c", "echo out; echo err >&2"}).output, "out\n");
  EXPECT_EQ(ask_program({"sh", "-c", "echo out; exit 1"}).output, std::nullopt);
  EXPECT_EQ(ask_program({"perfgate-no-such-program"}).output, std::nullopt);
  EXPECT_EQ(ask_program({"sh", "-c", "echo why >&2; exit 1"}).complaint, "why");
}

TEST(Process, NamesAProgramThatCannotStart) {
  EXPECT_THAT(error_of([] { spawn({"perfgate-no-such-program"}, {}, {}); }),
              testing::StartsWith("perfgate-no-such-program: cannot start: "));
}

TEST(Git, FindsTheRootOfAWorkTreeFromBelow) {
  const TemporaryFolder folder;
  write_file(folder.path() / ".git", "gitdir: elsewhere");
  EXPECT_EQ(git_root(folder.path() / "a/b"), std::filesystem::canonical(folder.path()));
}

TEST(Git, CallsACheckoutDirtyOnlyForTrackedFiles) {
  if (!ask_program({"git", "--version"}).output || current_variables().contains("GIT_DIR")) {
    GTEST_SKIP() << "git is not installed, or GIT_DIR ties it to another repository";
  }
  const TemporaryFolder folder;
  const auto head = ask_program({"sh", "-ec", R"(cd "$0"; unset GIT_INDEX_FILE
      export GIT_CONFIG_GLOBAL=/dev/null; git init -q; touch tracked untracked; git add tracked
      git -c user.name=test -c user.email=test@example.com commit -qm first
      printf %s $(git rev-parse HEAD))",
                                 folder.path().string()})
                        .output;
  ASSERT_TRUE(head);
  EXPECT_EQ(git_revision(folder.path()), (Revision{*head, false}));
  write_file(folder.path() / "tracked", "changed");
  EXPECT_EQ(git_revision(folder.path()), (Revision{*head, true}));
  write_file(folder.path() / ".git/index", "damaged");
  EXPECT_EQ(git_revision(folder.path()), (Revision{*head, true}));
  EXPECT_EQ(git_revision(folder.path() / "none"), Revision{});
}

}  // namespace
}  // namespace perfgate::test
