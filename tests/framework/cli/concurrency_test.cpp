// Two perfgates at once. The first is stopped at each call that changes a file, so that no test
// depends on timing.

#include <set>

#include "tests/framework/cli/disk_faults.hpp"
#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

class Concurrency : public RecordedTest {
 protected:
  Concurrency() {
    record_times("v", {99, 100, 100, 101});
    box.write("s.toml", recorded("w") + recorded("v"));
  }

  /// Stops `first` at `call`, lets `second` go until it ends or waits, and then lets both end.
  /// False if `first` has fewer calls.
  bool overlap(int call, const std::string& first, const std::string& second) {
    const Outcome outcome = box.sh(fmt::format(R"sh(
        is() {{ grep -qs "^State:.$2" /proc/$1/status; }}
        ended() {{ is $1 Z || ! test -e /proc/$1; }}
        : > second.err
        {0}{1} > /dev/null & first=$!
        until is $first T || ended $first; do sleep 0.01; done
        perfgate {2} > /dev/null 2> second.err & second=$!
        until grep -q 'waiting for another' second.err || ended $second; do sleep 0.01; done
        kill -CONT $first
        wait $first; printf '%s ' $?; wait $second; printf %s $?)sh",
                                               perfgate_with_fault("stop", call), first, second));
    codes = outcome.out;
    waits += box.read("second.err").find("waiting for another") != std::string::npos ? 1 : 0;
    return met_fault(outcome);
  }

  /// The exit codes of the last overlap: "0 1".
  std::string codes;
  int waits = 0;
};

TEST_F(Concurrency, TwoBlessesLeaveAllTheBaselinesOfOne) {
  box.sh("perfgate run s.toml");
  for (int call = 1; overlap(call, "bless --reason first", "bless --reason second"); ++call) {
    EXPECT_EQ(codes, "0 0") << call;
    EXPECT_EQ(box.json(k_baseline).at("reason"),
              box.json("baselines/s/example-gpu/v.json").at("reason"))
        << call;
  }
  EXPECT_GT(waits, 0);
}

TEST_F(Concurrency, ARunBesideABlessSeesTheOldBaselineOrTheNew) {
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  const std::string old = box.read(k_baseline);
  record_times("w", {199, 200, 200, 201});
  box.sh("perfgate run s.toml --out slow");
  std::set<std::string> seen;
  for (int call = 1; overlap(call, "bless --from slow --only w", "run s.toml"); ++call) {
    const double baseline = box.check("kernel_time").at("baseline");
    seen.insert(fmt::format("{} against {:.0f} us", codes, baseline / 1000));
    box.write(k_baseline, old);
  }
  EXPECT_THAT(seen, ElementsAre("0 0 against 200 us", "0 1 against 100 us"));
}

TEST_F(Concurrency, TwoRunsIntoOneFolderLeaveAllTheResultsOfOne) {
  box.write("one.toml", recorded("w", "{ max = '1 s' }"));
  box.write("two.toml", recorded("v", "{ max = '1 ns' }"));
  // Every third call, which still reaches into each file.
  for (int call = 1; overlap(call, "run one.toml", "run two.toml"); call += 3) {
    SCOPED_TRACE(call);
    EXPECT_EQ(codes, "0 1");
    const std::string suite = box.workload().at("suite");
    EXPECT_EQ(box.json("perfgate-out/runs.json").at("workloads").at(0).at("suite"), suite);
    for (const std::string file : {"report.md", "report.html", "junit.xml"}) {
      EXPECT_THAT(box.read("perfgate-out/" + file), HasSubstr(suite + "/")) << file;
    }
  }
  EXPECT_GT(waits, 0);
}

TEST_F(Concurrency, MergeWaitsForARunThatIsStillWriting) {
  ASSERT_THAT(box.sh("perfgate bless s.toml && perfgate run s.toml --out a"), Exits(0));
  record_times("w", {199, 200, 200, 201});
  ASSERT_TRUE(overlap(20, "run s.toml --out a", "merge a"));
  EXPECT_EQ(codes, "1 1");
  EXPECT_EQ(waits, 1);
}

TEST_F(Concurrency, MergeNeverWaitsForItself) {
  for (const char* arguments : {"new --out new", "./other/ --out other"}) {
    const Outcome outcome = box.sh(std::string("timeout 60 perfgate merge ") + arguments);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.err, HasSubstr("both an input and the output"));
  }
}

}  // namespace
}  // namespace perfgate::test
