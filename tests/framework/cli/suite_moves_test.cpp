#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// The branch `trunk` has `s.toml` and its baseline.
class MovedSuite : public RecordedTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(
        box.sh("git init -q -b trunk && perfgate bless s.toml && git add s.toml baselines w "
               "&& git commit -qm c"),
        Exits(0));
  }

  /// Replaces `s.toml` with `file`, whose workload reads `traces` and allows 90%.
  void move_to(const std::string& file, const std::string& name, const std::string& traces,
               const std::string& first_line = "") const {
    box.sh("rm s.toml");
    box.write(file, first_line + "\n[[workload]]\nname = '" + name + "'\ntraces = '" + traces +
                        "/*.trace'\nbudgets.kernel_time = { max_increase = '90%' }\n");
  }

  /// Passes as it is, and once it is slower, fails until accepted, even if it blesses itself.
  void expect_the_bases_terms(const std::string& file) const {
    const std::string gate = "perfgate run " + file + " --baselines-from trunk";
    EXPECT_THAT(box.sh(gate), Exits(0));
    record_times("w", {149, 150, 150, 151});
    ASSERT_THAT(box.sh("perfgate bless " + file), Exits(0));
    EXPECT_THAT(box.sh(gate), Exits(1));
    EXPECT_THAT(box.workload().at("notes").dump(),
                AllOf(HasSubstr("from +5% to +90%"), Not(HasSubstr("from the gate"))));
    EXPECT_EQ(box.workload().at("baseline").at("file"), "trunk:" + std::string(k_baseline));
    EXPECT_THAT(box.sh(gate + " --accept-changes"), Exits(0));
  }
};

TEST_F(MovedSuite, KeepsItsTermsInAnotherFolder) {
  move_to("ci/s.toml", "w", "../w");
  expect_the_bases_terms("ci/s.toml");
}

TEST_F(MovedSuite, KeepsItsTermsUnderAnotherFileName) {
  move_to("t.toml", "w", "w");
  expect_the_bases_terms("t.toml");
}

TEST_F(MovedSuite, KeepsItsTermsUnderAnotherSuiteName) {
  move_to("s.toml", "w", "w", "name = 'other'");
  expect_the_bases_terms("s.toml");
}

TEST_F(MovedSuite, KeepsItsTermsUnderAnotherWorkloadName) {
  move_to("t.toml", "renamed", "w");
  expect_the_bases_terms("t.toml");
}

TEST_F(MovedSuite, KeepsTheTermsOfAWorkloadThatLeavesAFileBehind) {
  move_to("t.toml", "w", "w", "name = 's'");
  box.write("s.toml", recorded("another"));
  expect_the_bases_terms("t.toml");
}

TEST_F(MovedSuite, KeepsItsTermsUnderNewNamesThoughItsPatternIsRespelled) {
  move_to("ci/t.toml", "renamed", "../[w]");
  expect_the_bases_terms("ci/t.toml");
}

TEST_F(MovedSuite, KeepsItsTermsUnderNewNamesThoughThePathsInItsCommandAreRespelled) {
  const auto suite = [](const std::string& name, const std::string& top, const std::string& limit) {
    return "[[workload]]\nname = '" + name + "'\nsource = 'file'\nruns = 3\nenv.TOP = '" + top +
           "'\ncommand = ': --out=" + top + "/absent; cp $PWD/" + top +
           "/w/2.trace $PERFGATE_RESULTS'\nbudgets.kernel_time.max_increase = '" + limit + "'\n";
  };
  box.write("s.toml", suite("w", ".", "5%"));
  ASSERT_THAT(box.sh("perfgate bless s.toml && git commit -qam c"), Exits(0));
  box.write("s.toml", recorded("another"));
  box.write("ci/t.toml", suite("renamed", "..", "90%"));
  expect_the_bases_terms("ci/t.toml");
}

TEST_F(MovedSuite, LendsNoTermsToAWorkloadWithOtherNamesAndFiles) {
  move_to("ci/t.toml", "renamed", "../other");
  record_times("other", {499, 500, 500, 501});
  EXPECT_THAT(box.sh("perfgate bless ci/t.toml && perfgate run ci/t.toml --baselines-from trunk"),
              Exits(0));
  EXPECT_THAT(box.workload().at("notes").dump(), HasSubstr("removes s/w from the gate"));
}

TEST_F(MovedSuite, IsPairedWithWhatItWas) {
  move_to("ci/t.toml", "w", "../now");
  record_times("now", {249, 250, 250, 251});
  EXPECT_THAT(box.sh("perfgate run ci/t.toml --against trunk"), Exits(1));
}

TEST_F(MovedSuite, LendsNoTermsToAnotherProjectsWorkloadOfTheSameName) {
  box.write("b/t.toml", recorded("w"));
  record_times("b/w", {499, 500, 500, 501});
  EXPECT_THAT(box.sh("perfgate bless b/t.toml && perfgate run b/t.toml --baselines-from trunk"),
              Exits(0));
}

TEST_F(MovedSuite, KeepsItsBaseline) {
  move_to("ci/s.toml", "w", "../w");
  record_times("w", {299, 300, 300, 301});
  EXPECT_THAT(box.sh("perfgate run ci/s.toml"), Exits(1));
  EXPECT_THAT(box.sh("cd ci && perfgate bless s.toml"), Exits(0));
  EXPECT_EQ(box.json(k_baseline).at("suite_file"), "ci/s.toml");
}

using Namesakes = MovedSuite;

TEST_F(Namesakes, NeitherUseNorReplaceEachOthersBaseline) {
  box.write("b/s.toml", recorded("w"));
  record_times("b/w", {499, 500, 500, 501});
  const std::string before = box.read(k_baseline);
  for (const char* command : {"bless s.toml", "run s.toml", "bless"}) {
    const Outcome outcome = box.sh(std::string("cd b && perfgate ") + command);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("b/s.toml"), HasSubstr("name =")));
  }
  EXPECT_EQ(box.read(k_baseline), before);

  box.sh("git add b/s.toml && git commit -qm b");
  box.write("b/s.toml", "name = 'b'\n" + recorded("w"));
  EXPECT_THAT(box.sh("perfgate bless b/s.toml && perfgate run b/s.toml --baselines-from trunk"),
              Exits(0));
}

TEST_F(Namesakes, AreToldApartByTheCommandIfTheBaselineNamesNoFile) {
  const auto suite = [](const std::string& command) {
    return "[[workload]]\nname = 'w'\nsource = 'file'\nruns = 3\ncommand = '" + command +
           "; cp $RECORDED $PERFGATE_RESULTS'\n";
  };
  const auto perfgate = [&](const std::string& words) {
    return box.sh("RECORDED=$PWD/w/2.trace perfgate " + words);
  };
  box.write("s.toml", suite(": a"));
  ASSERT_THAT(perfgate("bless s.toml"), Exits(0));
  box.sh("sed -i 's/suite_file/unknown_field/' " + std::string(k_baseline));
  box.write("b/s.toml", suite(": b"));
  EXPECT_THAT(perfgate("run s.toml"), Exits(0));
  EXPECT_THAT(perfgate("bless b/s.toml"), Exits(2));
  box.write("s.toml", suite(": edited"));
  EXPECT_THAT(perfgate("run s.toml"), Exits(0));
}

/// `p/a/s.toml` has its baseline in `p/bl`, and `p/b/s.toml` has the same names.
class NamesakesOutsideGit : public RecordedTest {
 protected:
  void SetUp() override {
    for (const std::string folder : {"p/a/", "p/b/"}) {
      box.write(folder + "s.toml", recorded("w"));
      record_times(folder + "w", {99, 100, 100, 101});
    }
    ASSERT_THAT(in("p/a", "bless"), Exits(0));
  }

  Outcome in(const std::string& folder, const std::string& command) const {
    return box.sh("cd " + folder + " && perfgate " + command + " s.toml --baselines ../bl/");
  }
};

TEST_F(NamesakesOutsideGit, NeverShareABaseline) {
  for (const char* command : {"bless", "run"}) {
    const Outcome outcome = in("p/b", command);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.out, HasSubstr("the baseline of a/s.toml"));
  }
  EXPECT_THAT(box.sh("perfgate run p/a/s.toml --baselines p/bl"), Exits(0));
  EXPECT_THAT(box.sh("perfgate run p/b/s.toml --baselines p/bl"), Exits(2));
  EXPECT_THAT(box.sh("cd p/b && ln -s ../bl baselines && perfgate run s.toml"), Exits(2));
}

TEST_F(NamesakesOutsideGit, KeepTheirOwnInACopyOfTheProject) {
  box.sh("cp -r p copy");
  EXPECT_THAT(in("copy/a", "run"), Exits(0));
  EXPECT_THAT(in("copy/b", "run"), Exits(2));
  EXPECT_THAT(box.sh("cd copy && perfgate run a/s.toml --baselines bl --baselines-from ../p"),
              Exits(0));
}

TEST_F(NamesakesOutsideGit, KeepABaselineWhenTheyMove) {
  box.sh("mv p/a p/moved");
  EXPECT_THAT(in("p/moved", "run"), Exits(0));
}

}  // namespace
}  // namespace perfgate::test
