#include <fmt/format.h>

#include <set>

#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

/// Gates tests/python/turn_taking.py in the folders `head` and `base`. Its log tells who ran when.
class Turns : public LiveTest {
 protected:
  struct Event {
    std::string what;
    std::string side;
    std::string process;
  };

  /// A budget on time that no noise can break.
  static constexpr const char* k_wide = "budgets.step_time.max_increase = '1000%'\n";

  void write(const std::string& side, const std::string& arguments, const std::string& keys) const {
    std::filesystem::create_directories(box / side / "torch");
    for (const auto& [from, to] : {std::pair("stand_in_torch.py", "torch/__init__.py"),
                                   {"stand_in_cuda.py", "stand_in_cuda.py"},
                                   {"turn_taking.py", "job.py"}}) {
      box.write(side + "/" + to, read_file(source_file(std::string("tests/python/") + from)));
    }
    box.write(
        side + "/s.toml",
        fmt::format("[[workload]]\nname = 'w'\nsource = '{}'\nwindow = 'steps'\nlocate = false\n"
                    "command = 'exec python3 job.py {}'\n{}{}",
                    arguments.starts_with("gpu") ? "probe" : "host", arguments,
                    keys.find("runs") == std::string::npos ? "runs = 2\n" : "", keys));
  }

  void write_both(const std::string& arguments, const std::string& keys = k_wide) const {
    write("head", arguments, keys);
    write("base", arguments, keys);
  }

  static std::string in_head(const std::string& script) {
    return fmt::format(
        "export LOG=$PWD/log LD_LIBRARY_PATH='{0}' PERFGATE_CUPTI='{0}/libcupti.so.13'; cd "
        "head\n{1}",
        built_file("checks/stand-in-cuda").string(), script);
  }

  static constexpr const char* k_paired =
      "perfgate run s.toml --out ../perfgate-out --against ../base";
  Outcome paired() const { return box.sh(in_head(k_paired)); }
  Outcome alone() const { return box.sh(in_head("perfgate run s.toml --out ../perfgate-out")); }

  std::string notes() const { return box.workload().at("notes").dump(); }

  std::vector<Event> events(const std::set<std::string>& kinds) const {
    std::vector<Event> found;
    const std::string log = box.read("log");
    for (const std::string_view line : split(trim(log), '\n')) {
      const auto words = split(line, ' ');
      if (kinds.contains(std::string(words.at(0)))) {
        found.push_back(
            {std::string(words[0]), std::string(words.at(1)), std::string(words.at(2))});
      }
    }
    return found;
  }

  /// How often one event follows another of a different process, or side.
  static int changes(const std::vector<Event>& events, std::string Event::* of = &Event::process) {
    int count = 0;
    for (std::size_t i = 1; i < events.size(); ++i) {
      count += events[i].*of != events[i - 1].*of ? 1 : 0;
    }
    return count;
  }

  /// The most processes that were between the event `from` and their ends.
  int most_alive(const std::string& from = "start") const {
    int alive = 0;
    int most = 0;
    for (const Event& event : events({from, "end"})) {
      alive += event.what == from ? 1 : -1;
      most = std::max(most, alive);
    }
    return most;
  }

  void expect_fallback(const std::string& arguments, const std::string& why) const {
    write_both(arguments);
    EXPECT_THAT(paired(), Exits(0));
    EXPECT_THAT(notes(), AllOf(HasSubstr(why), Not(HasSubstr("took turns"))));
    EXPECT_EQ(box.check("step_time").at("current_samples").size(), 2);
  }

  /// A shell command that waits until a process of the workload is stopped.
  static constexpr const char* k_await_stop =
      "until grep -qs '^State:.T' $(awk '{print \"/proc/\" $3 \"/status\"}' ../log 2>/dev/null) "
      "/dev/null; do sleep 0.01; done\n";

  /// Those that are neither gone nor zombies within a few seconds.
  std::string survivors() const {
    return box
        .sh("for try in $(seq 100); do left=$(grep -hs '^State:.[^Z]' "
            "$(awk '{print \"/proc/\" $3 \"/status\"}' log | sort -u)); "
            "[ -z \"$left\" ] && break; sleep 0.1; done; printf %s \"$left\"")
        .out;
  }
};

class TurnsOnGpu : public Turns {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(built_file("checks/stand-in-cuda"))) {
      GTEST_SKIP() << "this build has no CUDA toolkit";
    }
  }

  /// On a GPU with so many `gigabytes` free, of which a context takes one.
  Outcome on_gpu_with(double gigabytes, const std::string& command) const {
    box.write("gpu0", "");
    box.write("gpu1", fmt::format("free {:.0f}", gigabytes * 1e9));
    return box.sh(
        fmt::format("rm -f log; export STAND_IN_GPUS=$PWD PERFGATE_LOCK_DIR=$PWD; {}",
                    in_head(fmt::format("LD_LIBRARY_PATH=\"$LD_LIBRARY_PATH:{}\" {}",
                                        built_file("checks/stand-in").string(), command))));
  }
};

TEST_F(Turns, SidesAlternateAndThePausesCountForNeither) {
  write_both("");
  ASSERT_THAT(paired(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("took turns of about 3 steps"));
  EXPECT_GE(changes(events({"step"}), &Event::side), 12);
  // Each side has had a first run and a control, which are not among its samples.
  EXPECT_GE(events({"start"}).size(), 8);
  EXPECT_EQ(box.workload().at("runs"), 2);
  EXPECT_EQ(box.workload().at("window").at("steps"), 37);
}

TEST_F(Turns, AWaitingSideHasAllItsProcessesStopped) {
  write_both("worker");
  ASSERT_THAT(paired(), Exits(0));
  ASSERT_THAT(notes(), HasSubstr("took turns"));
  // A worker that ran on would come between any two steps of the other side.
  EXPECT_LE(changes(events({"step", "worker"}), &Event::side),
            changes(events({"step"}), &Event::side) + 12);
}

TEST_F(Turns, AStallThatKeepsStepWithThemStillCounts) {
  const std::string keys = "runs = { min = 3, max = 8 }\nbudgets.step_time.max_increase = '10%'";
  write("base", "", keys);
  write("head", "stall", keys);
  EXPECT_THAT(paired(), Exits(1));
}

TEST_F(Turns, CanBeSwitchedOff) {
  write_both("start_up=1", std::string(k_wide) + "turns = false");
  ASSERT_THAT(paired(), Exits(0));
  EXPECT_EQ(most_alive(), 1);
  EXPECT_THAT(notes(), Not(HasSubstr("turns")));
}

TEST_F(Turns, EndAnEndlessLoopAtMaxSteps) {
  write_both("steps=1000000", std::string(k_wide) + "max_steps = 30");
  ASSERT_THAT(paired(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("took turns"));
  EXPECT_EQ(box.workload().at("window").at("steps"), 30);
}

TEST_F(Turns, AreNotTakenIfTheirOwnRunsWouldUseUpTheTime) {
  // A pair sleeps for two seconds, and turns would take five pairs.
  write_both("steps=200", std::string(k_wide) + "runs = 3");
  box.sh(in_head(std::string(k_paired) + " --max-time 9.9s"));
  EXPECT_THAT(notes(), HasSubstr("--max-time leaves no time for the runs that turns add"));
  EXPECT_GE(box.workload().at("runs"), 2);
}

TEST_F(Turns, AreNotTakenInTooFewSteps) {
  expect_fallback("steps=12", "its window has 9 steps, too few for turns of 3");
  EXPECT_EQ(most_alive(), 1);
}

TEST_F(Turns, GiveWayToWholeProcessesIfAPortIsTaken) {
  expect_fallback("port", "beside others, a run exited with status 1");
  EXPECT_THAT(
      box.sh("cat perfgate-out/logs/s/w/*discarded* perfgate-out/logs/s/w/base/*discarded*").out,
      HasSubstr("Address already in use"));
}

TEST_F(Turns, GiveWayToWholeProcessesIfALockIsHeld) {
  expect_fallback("lock", "as if on a lock");
}

TEST_F(Turns, GiveWayToWholeProcessesIfTheProgramRunsByItsOwnClock) {
  expect_fallback("steps=1000 until=0.6", "one by one");
}

TEST_F(Turns, GiveWayToWholeProcessesIfAPauseHidesAWait) {
  expect_fallback("producers step=0.01", "go on in a pause");
}

TEST_F(Turns, GiveWayToWholeProcessesIfOneSideHasWorkThatGoesByTheClock) {
  write("base", "steps=200", std::string(k_wide) + "runs = 4");
  write("head", "steps=200 timer=0.1", std::string(k_wide) + "runs = 4");
  EXPECT_THAT(paired(), Exits(0));
  EXPECT_THAT(notes(), AllOf(HasSubstr("goes by the clock"), Not(HasSubstr("took turns"))));
  EXPECT_EQ(box.check("step_time").at("current_samples").size(), 4);
}

TEST_F(Turns, GiveWayToWholeProcessesThatLeaveASharedOutputWhole) {
  expect_fallback("output", "log.csv open for writing");
  EXPECT_EQ(box.sh("cut -d' ' -f1 log.csv | uniq | wc -l; wc -l < log.csv").out, "1\n40\n");
}

TEST_F(Turns, GiveWayToWholeProcessesInASessionOfItsOwn) {
  expect_fallback("session", "a session of its own");
}

TEST_F(Turns, LeaveNoProcessBehindWhateverIsKilled) {
  write_both("worker steps=60");
  for (const char* kill :
       {"kill -TERM $!", "kill -KILL $!", "kill -KILL $(cat /proc/$!/task/*/children) $!"}) {
    SCOPED_TRACE(kill);
    box.sh("rm -f log; " + in_head(fmt::format("{} &\n{}{}; wait", k_paired, k_await_stop, kill)));
    // One that was running when its supervisor died goes on to its end.
    EXPECT_EQ(survivors(), "");
  }
}

TEST_F(Turns, RunsThatAreSlowToStartDoSoTogetherAndAreMeasuredOneByOne) {
  write("head", "start_up=1 steps=20", "runs = 3\nbudgets.step_count.min = 17");
  ASSERT_THAT(alone(), Exits(0));
  EXPECT_EQ(most_alive(), 2);
  EXPECT_EQ(box.check("step_count").at("current_samples"), nlohmann::json({17, 17, 17}));
  // Once for each run, and for the steps before the hold.
  EXPECT_LE(changes(events({"step"})), 7);
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/run-3.log"));
}

TEST_F(Turns, AGateThatHasFailedStartsItsOriginRunBesideTheOthers) {
  write("head", "start_up=1 steps=${STEPS:-20}", "budgets.step_count.max_increase = 0");
  box.write("head/s.toml", replace_all(box.read("head/s.toml"), "locate = false\n", ""));
  ASSERT_THAT(box.sh(in_head("perfgate bless s.toml && rm ../log")), Exits(0));
  EXPECT_THAT(box.sh("export STEPS=30; " + in_head("perfgate run s.toml --out ../perfgate-out")),
              Exits(1));
  EXPECT_EQ(events({"start"}).size(), 3);
  EXPECT_EQ(most_alive(), 2);
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/origins-1.log"));
}

TEST_F(Turns, SoDoesOneWhoseFirstRunIsFarBeyondALimitOnTime) {
  write("head", "start_up=1 steps=10 step=${STEP:-0.005}",
        "runs = { min = 2, max = 4 }\nbudgets.step_time.max_increase = '20%'");
  box.write("head/s.toml", replace_all(box.read("head/s.toml"), "locate = false\n", ""));
  ASSERT_THAT(box.sh(in_head("perfgate bless s.toml && rm ../log")), Exits(0));
  const Outcome outcome =
      box.sh("export STEP=0.1; " + in_head("perfgate run s.toml --out ../perfgate-out"));
  EXPECT_THAT(outcome, Exits(1));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("started together"), Not(HasSubstr("origin run"))));
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/origins-1.log"));
}

TEST_F(Turns, RunsThatAreQuickToStartOrWhoseStartCountsAreTakenOneByOne) {
  write("head", "steps=8", "runs = 3\nbudgets.step_count.min = 1");
  ASSERT_THAT(alone(), Exits(0));
  write("head", "start_up=1 steps=8", "runs = 3\nbudgets.cpu_time.max = '1 h'");
  ASSERT_THAT(alone(), Exits(0));
  EXPECT_EQ(most_alive(), 1);
}

TEST_F(Turns, CalibrateProposesALimitForThem) {
  write("head", "", std::string(k_wide) + "runs = 3");
  const Outcome calibrated = box.sh(in_head("perfgate calibrate s.toml"));
  EXPECT_THAT(calibrated.out,
              AllOf(testing::ContainsRegex("use +paired +limit now"),
                    testing::ContainsRegex(R"(step_time.*% +[0-9.]+% +[0-9.]+% +\+1000%)")));
}

TEST_F(TurnsOnGpu, AreTakenByLightRunsWhereThoseGiveTheHostTimes) {
  write_both("gpu", std::string(k_wide) + "budgets.kernel_count.max_increase = 0");
  ASSERT_THAT(paired(), Exits(0));
  EXPECT_THAT(notes(), AllOf(HasSubstr("took turns"), HasSubstr("2 light runs")));
  EXPECT_EQ(box.check("kernel_count").at("current_samples"), nlohmann::json({37, 37}));
}

TEST_F(TurnsOnGpu, RunsThatFillItStillStartTogetherButUseItOneByOne) {
  write("head", "gpu start_up=1 steps=20", "runs = 3\nbudgets.kernel_count.min = 17");
  const std::string gate = "perfgate run s.toml --out ../perfgate-out";
  ASSERT_THAT(on_gpu_with(80, gate), Exits(0));
  EXPECT_GE(most_alive("context"), 2);
  ASSERT_THAT(on_gpu_with(1.5, gate), Exits(0));
  EXPECT_GE(most_alive(), 2);
  EXPECT_EQ(most_alive("context"), 1);
  EXPECT_EQ(box.check("kernel_count").at("current_samples"), nlohmann::json({17, 17, 17}));
}

TEST_F(TurnsOnGpu, SidesThatFillItTakeNoTurnsAndSayWhy) {
  write_both("gpu start_up=1");
  ASSERT_THAT(on_gpu_with(1.5, k_paired), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("do not fit in the GPU's memory"));
  EXPECT_GE(most_alive(), 2);
  EXPECT_EQ(most_alive("context"), 1);
}

TEST_F(TurnsOnGpu, AreTakenByLaunchesWhereNothingElseShowsTheSteps) {
  write_both("gpu=unmarked start_up=1",
             std::string(k_wide) + "budgets.kernel_count.max_increase = 0");
  ASSERT_THAT(paired(), Exits(0));
  EXPECT_THAT(notes(), HasSubstr("took turns"));
  EXPECT_GE(changes(events({"step"}), &Event::side), 10);
  EXPECT_EQ(box.check("kernel_count").at("current_samples"), nlohmann::json({38, 38}));
}

}  // namespace
}  // namespace perfgate::test
