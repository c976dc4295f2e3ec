#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// A repository whose branch `base` has the workloads `w`, on `src`, and `v`, on `other`.
class Paths : public RecordedTest {
 protected:
  void SetUp() override {
    record_times("v", {99, 100, 100, 101});
    for (const char* file : {"src/a.cu", "src/deep/b.cu", "src/notes.md", "other/c.cu", "README"}) {
      box.write(file, file);
    }
    box.write(".gitignore", "/perfgate-out\n/out*\n");
    ASSERT_THAT(box.sh("git init -q && git config user.name t && git config user.email t@t"),
                Exits(0));
    base_has("'src', '!**/*.md'");
  }

  static std::string workload(const std::string& name, const std::string& paths,
                              const std::string& budget = "{ max_increase = '5%' }") {
    return "[[workload]]\nname = '" + name + "'\ntraces = '" + name + "/*.trace'\npaths = [" +
           paths + "]\nbudgets.kernel_time = " + budget + "\n";
  }

  void base_has(const std::string& paths, const std::string& script = "true") const {
    box.write("s.toml", workload("w", paths) + workload("v", "'other'"));
    ASSERT_THAT(box.sh(script + " && perfgate bless s.toml && git add -A && git commit -qm base && "
                                "git branch -f base"),
                Exits(0));
  }

  /// What the plan says of `w` after `script`, whose changes are then undone.
  std::string plan_after(const std::string& script, const std::string& suite = "s.toml") const {
    const Outcome outcome =
        box.sh("(" + script + ") && perfgate plan " + suite + " --only w --changed-since base");
    EXPECT_THAT(outcome, Exits(0));
    box.sh("git reset -q --hard base && git clean -qffd");
    return outcome.out;
  }

  Outcome run(const std::string& flags = "") const {
    return box.sh("perfgate run s.toml --changed-since base " + flags);
  }
};

TEST_F(Paths, ThatAreUntouchedSkipTheWorkload) {
  for (const char* script : {"true", "echo >>README", "echo >>src/notes.md", "echo >src.cu",
                             "git rm -q other/c.cu", "echo >>baselines/s/example-gpu/v.json"}) {
    EXPECT_EQ(plan_after(script), "skip s/w\n") << script;
  }
}

TEST_F(Paths, AreTouchedByEditsAdditionsDeletionsAndRenamesEitherWay) {
  for (const auto& [script, file] :
       {std::pair("echo >>src/deep/b.cu", "src/deep/b.cu"),
        {"chmod +x src/a.cu", "src/a.cu"},
        {"echo >'src/né w.cu'", "src/né w.cu"},
        {"git rm -qr src && git commit -qm c", "src/"},
        {"git mv src/a.cu a.cu && git commit -qm c", "src/a.cu"},
        {"git mv README src/d.cu && git commit -qm c", "src/d.cu"},
        {"echo >>w/1.trace", "w/1.trace"},
        {"git rm -q baselines/s/example-gpu/w.json", "baselines/s/"}}) {
    EXPECT_THAT(plan_after(script), HasSubstr(std::string("run s/w: ") + file)) << script;
  }
}

TEST_F(Paths, CannotBeChosenByTheChange) {
  EXPECT_EQ(
      plan_after("echo >>src/a.cu && sed -i \"s/'src'/'README'/\" s.toml && git commit -qam c"),
      "run s/w: s.toml changed\n");
  EXPECT_THAT(plan_after("git mv s.toml t.toml", "t.toml"), HasSubstr("t.toml changed"));
  EXPECT_THAT(plan_after("cp s.toml out.toml", "out.toml"), HasSubstr("run out/w"));
}

TEST_F(Paths, StartAtTheSuiteOrWithASlashAtTheTop) {
  box.write("a[1]/s.toml", workload("w", "'../oth*', '/src/*.cu'"));
  base_has("'/', '!README'");
  EXPECT_EQ(plan_after("echo >>src/deep/b.cu", "'a[1]/s.toml'"), "skip s/w\n");
  EXPECT_THAT(plan_after("echo >>src/a.cu", "'a[1]/s.toml'"), HasSubstr("src/a.cu changed"));
  EXPECT_THAT(plan_after("echo >>other/c.cu", "'a[1]/s.toml'"), HasSubstr("other/c.cu changed"));
  EXPECT_EQ(plan_after("echo >>README"), "skip s/w\n");
  EXPECT_THAT(plan_after("echo >>other/c.cu"), HasSubstr("other/c.cu changed"));
}

TEST_F(Paths, FollowLinksAndAreWaryOfSubmodules) {
  base_has("'src'", "ln -s ../other src/link");
  EXPECT_THAT(plan_after("echo >>other/c.cu"), HasSubstr("other/c.cu changed"));
  EXPECT_THAT(
      plan_after("git clone -q . lib && git add lib && git config diff.ignoreSubmodules all"),
      HasSubstr("submodule lib changed"));
}

TEST_F(Paths, ThatCannotBeComparedRunTheWorkloadAndSaySo) {
  EXPECT_THAT(box.sh("perfgate run s.toml --changed-since nowhere").out,
              AllOf(HasSubstr("2 checks passed"), HasSubstr("git finds no commit 'nowhere'")));
  for (const char* slip : {"'src', 'scr'", "'../outside'"}) {
    base_has(slip);
    EXPECT_THAT(run().out, AllOf(HasSubstr("1 check passed"), HasSubstr("matches no file")));
  }
}

TEST_F(Paths, ThatCouldMatchNothingAreRefused) {
  for (const char* paths : {"", "''", "'!docs'", "1"}) {
    box.write("s.toml", workload("w", paths));
    const Outcome outcome = run();
    EXPECT_THAT(outcome, Exits(2)) << paths;
    EXPECT_THAT(outcome.err, HasSubstr("s.toml:4:"));
  }
}

TEST_F(Paths, ShowAsSkippedInEveryReportAndNeverAsPassed) {
  const Outcome outcome = run("--strict");
  EXPECT_THAT(outcome, Exits(0));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("SKIPPED"), HasSubstr("s/w")));
  for (const char* file : {"report.json", "report.md", "junit.xml"}) {
    EXPECT_THAT(box.read(std::string("perfgate-out/") + file),
                AllOf(HasSubstr("skipped"), Not(HasSubstr("passed"))));
  }
  EXPECT_THAT(box.read("perfgate-out/report.html"), HasSubstr("2 workloads were not measured"));
  EXPECT_THAT(box.sh("perfgate bless"), Exits(2));

  record_times("v", {149, 150, 150, 151});
  EXPECT_THAT(run(), Exits(1));
  EXPECT_EQ(box.json("perfgate-out/report.json").at("skipped").at(0).at("name"), "w");
}

TEST_F(Paths, LeaveAGateThatChecksNothingFailing) {
  box.write("s.toml", workload("w", "'src'", "{ max_increase = '5%', gate = false }"));
  box.sh("git commit -qam c && git branch -f base");
  EXPECT_THAT(run(), Exits(4));
}

TEST_F(Paths, SkipWithinShardsWhichStillMerge) {
  const auto merged = [&] {
    EXPECT_THAT(run("--shard 2/2 --out out2"), Exits(0));
    run("--shard 1/2 --out out1");
    return box.sh("perfgate merge out1 out2");
  };
  EXPECT_THAT(merged().out, HasSubstr("2 workloads were not measured"));
  record_times("v", {149, 150, 150, 151});
  EXPECT_THAT(merged(), Exits(1));
  EXPECT_EQ(box.json("perfgate-out/report.json").at("skipped").size(), 1);
}

}  // namespace
}  // namespace perfgate::test
