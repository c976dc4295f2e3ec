#include <chrono>
#include <utility>

#include "tests/framework/suite/parsing.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

TEST(SuiteWorkload, ReadsEveryKey) {
  const Suite suite = parse_suite(R"(name = "train"
[[workload]]
name = "mnist"
command = ["python3", "train.py", "--title", "a b", 64, 1.0, 0.25, true]
setup = "make -j && true"
cwd = "../examples/mnist/"
env = { OMP_NUM_THREADS = 1, FAST = false }
window = "nvtx:measure"
warmup = 2
timeout = "5min"
runs = { min = 4, max = 9 }
source = "host"
)",
                                  "/no-such-project/suites/a.toml", {});
  EXPECT_EQ(suite.name, "train");
  ASSERT_EQ(suite.workloads.size(), 1U);
  const Workload& workload = suite.workloads[0];
  EXPECT_EQ(workload.suite, "train");
  EXPECT_EQ(workload.name, "mnist");
  EXPECT_EQ(to_string(workload.place), "/no-such-project/suites/a.toml:2:1");
  EXPECT_THAT(workload.command.argv,
              ElementsAre("python3", "train.py", "--title", "a b", "64", "1.0", "0.25", "true"));
  EXPECT_EQ(workload.command.shown, "python3 train.py --title 'a b' 64 1.0 0.25 true");
  EXPECT_THAT(workload.setup.value().argv, ElementsAre("sh", "-c", "make -j && true"));
  EXPECT_EQ(workload.setup.value().shown, "make -j && true");
  EXPECT_EQ(workload.folder, "/no-such-project/suites");
  EXPECT_EQ(workload.cwd, "/no-such-project/examples/mnist");
  EXPECT_EQ(workload.env.at("OMP_NUM_THREADS").value, "1");
  EXPECT_EQ(workload.env.at("FAST").shown, "false");
  EXPECT_EQ(to_string(workload.window), "nvtx:measure");
  EXPECT_EQ(workload.warmup, 2);
  EXPECT_EQ(workload.timeout, 5min);
  EXPECT_EQ(workload.runs.min, 4);
  EXPECT_EQ(workload.runs.max, 9);
  EXPECT_EQ(workload.source, Source::host);
}

TEST(SuiteWorkload, WatchesTheDeviceUnlessToldNotTo) {
  EXPECT_TRUE(first_workload(workload_with("")).watch_device);
  EXPECT_FALSE(first_workload(workload_with("watch_device = false")).watch_device);
  expect_workload_mistakes({{"watch_device = 'no'", "4:16", "'watch_device'", "without quotes"}});
}

TEST(SuiteWorkload, NeedsOnlyANameAndACommand) {
  const Workload workload = first_workload(workload_with(""));
  EXPECT_EQ(workload.suite, "s");
  EXPECT_EQ(workload.source, Source::probe);
  EXPECT_EQ(workload.cwd, std::filesystem::current_path());
  EXPECT_EQ(workload.window, Window{});
  EXPECT_FALSE(workload.setup);
  EXPECT_THAT(workload.budgets, IsEmpty());
}

TEST(SuiteWorkload, MovesTheOtherEndOfRunsOnlyAsFarAsNeeded) {
  const auto runs = [](const std::string& value) {
    const RunLimits limits = first_workload(workload_with("runs = " + value)).runs;
    return std::pair(limits.min, limits.max);
  };
  EXPECT_EQ(runs("7"), std::pair(7, 7));
  EXPECT_EQ(runs("{ min = 5 }"), std::pair(5, 15));
  EXPECT_EQ(runs("{ min = 20 }"), std::pair(20, 20));
  EXPECT_EQ(runs("{ max = 8 }"), std::pair(3, 8));
  EXPECT_EQ(runs("{ max = 2 }"), std::pair(2, 2));
}

TEST(SuiteWorkload, TakesABareTimeoutAsSeconds) {
  EXPECT_EQ(first_workload(workload_with("timeout = 90")).timeout, 90s);
  EXPECT_EQ(first_workload(workload_with("timeout = 0.25")).timeout, 250ms);
}

TEST(SuiteWorkload, RefusesWrongValues) {
  expect_workload_mistakes({
      {"runs = 0", "4:8", "must be from 1 to 10000, not 0", "runs = 5"},
      {"runs = 4294967299", "4:8", "not 4294967299", "runs = 5"},
      {"runs = '5'", "4:8", "must be a whole number, not a string", "runs = 5"},
      {"runs = { min = 9, max = 4 }", "4:8", "min 9 above max 4", "swap"},
      {"runs = { mx = 9 }", "4:10", "unknown key 'mx'", "did you mean 'max'?"},
      {"warmup = -1", "4:10", "not -1", "warmup = 1"},
      {"timeout = 0", "4:11", "above zero", "5min"},
      {"timeout = 1e30", "4:11", "at most a year", "5min"},
      {"timeout = '5 MB'", "4:11", "'5 MB' is not a time", "5min"},
      {"source = 'hots'", "4:10", "unknown source 'hots'", "did you mean 'host'?"},
      {"window = 'measure'", "4:10", "unknown window 'measure'", "nvtx:"},
      {"source = 'host'\nwindow = 'profiler'", "5:10", "host workload", "window = \"all\""},
      {"setup = []", "4:9", "'setup' is empty", "setup = ["},
      {"setup = ' '", "4:9", "'setup' is empty", "give it a value"},
      {"setup = 3", "4:9", "an array or a string, not a number", "setup = ["},
      {"setup = ['a', ['b']]", "4:15", "holds an array", "setup = ["},
      {R"(setup = "a\u0000b")", "4:9", "NUL", "remove"},
      {"env = ['A=1']", "4:7", "must be a table, not an array", "env = {"},
      {"env = { 'A=1' = 2 }", "4:9", "cannot name a variable", "env = {"},
  });
}

TEST(SuiteWorkload, SaysWhereAMisplacedKeyBelongs) {
  expect_workload_mistakes({
      {"warmups = 1", "4:1", "unknown key 'warmups'", "did you mean 'warmup'?"},
      {"kernel_time = { max = 0 }", "4:1", "'kernel_time'", "[workload.budgets]"},
      {"max_increase = '2%'", "4:1", "'max_increase'", "part of a budget"},
      {"[workload.budgets]\ntimeout = 5", "5:1", "'timeout'", "directly under [[workload]]"},
      {"[workload.env]\ntimeout = 5", "5:1", "inside the 'env'", "directly under [[workload]]"},
      {"[workload.matrix]\nwarmup = 5", "5:10", "an array", "directly under [[workload]]"},
      {"[budgets]", "4:2", "outside any workload", "[workload.budgets]"},
      {"[default]", "4:2", "unknown key 'default'", "did you mean 'defaults'?"},
  });
  EXPECT_THAT(mistake_in("runs = 3\n" + workload_with("")),
              is_mistake("1:1", "outside any workload", "[defaults]"));
  EXPECT_EQ(first_workload(workload_with("env = { timeout = 5 }")).env.at("timeout").value, "5");
}

TEST(SuiteWorkload, MustExistAndBeComplete) {
  expect_mistakes(
      "",
      {
          {"", "1:1", "no workloads", "[[workload]]"},
          {"[workload]\nname = 'a'", "1:1", "[workload] is a single table", "double brackets"},
          {"[[workload]]\ncommand = 'a'", "1:1", "no name", "name ="},
          {"[[workload]]\nname = 'a'", "1:1", "'a' has no command", "command ="},
          {"[[workload]]\nname = 'a'\nsource = 'traces'", "1:1", "no 'traces'", "traces ="},
          {workload_with("traces = '*'"), "4:1", "'traces' contradicts 'command' on line 3",
           "either"},
          {workload_with("source = 'traces'"), "4:1", "'source' contradicts 'command'", "traces ="},
          {"[[workload]]\ntraces = '*'\nsource = 'host'", "3:1", "contradicts 'traces'", "either"},
      });
}

TEST(SuiteWorkload, HasAUniqueNameThatFitsAFile) {
  const std::string before = "[[workload]]\ncommand = 'a'\nname = ";
  EXPECT_EQ(first_workload(before + "'" + std::string(200, 'x') + "'").name.size(), 200U);
  expect_mistakes(before, {
                              {"''", "3:8", "empty", "value"},
                              {R"("a\nb")", "3:8", "control character", "one line"},
                              {R"("a\u001bb")", "3:8", "control character", "one line"},
                              {"'" + std::string(67, '/') + "'", "3:8", "201 bytes", "200"},
                              {"'w'\n" + workload_with(""), "4:1",
                               "name 'w'; the first is at s.toml:1:1", "rename"},
                          });
  EXPECT_THAT(mistake_in("name = ''\n" + workload_with("")), is_mistake("1:8", "empty", "value"));
}

TEST(SuiteDefaults, MergeEnvByVariableAndYieldOtherKeysWhole) {
  const Suite suite = suite_of(R"(
[defaults]
command = "default"
warmup = 2
runs = { min = 5, max = 30 }
env = { A = "1", B = "${UNSET}" }
[[workload]]
name = "own"
command = "own"
runs = { max = 10 }
env = { B = "2" }
[[workload]]
name = "inherits"
env.B = "3"
)");
  const Workload& own = suite.workloads.at(0);
  EXPECT_EQ(own.command.shown, "own");
  EXPECT_EQ(own.warmup, 2);
  EXPECT_EQ(own.runs.min, 3);
  EXPECT_EQ(own.env.at("A").value, "1");
  EXPECT_EQ(own.env.at("B").value, "2");
  EXPECT_EQ(suite.workloads.at(1).command.shown, "default");
  EXPECT_EQ(suite.workloads.at(1).runs.min, 5);
}

TEST(SuiteDefaults, YieldToAWorkloadsOwnTracesOrCommand) {
  const Workload recorded = first_workload(
      "[defaults]\ncommand = 'a'\nsource = 'host'\n[[workload]]\nname = 'w'\ntraces = '*.json'");
  EXPECT_EQ(recorded.source, Source::traces);
  EXPECT_EQ(recorded.traces, "*.json");
  EXPECT_THAT(recorded.command.argv, IsEmpty());

  const Workload live = first_workload("[defaults]\ntraces = '*'\n" + workload_with(""));
  EXPECT_EQ(live.source, Source::probe);
  EXPECT_EQ(live.traces, "");
}

TEST(SuiteDefaults, AreCheckedEvenWhereEveryWorkloadReplacesThem) {
  expect_mistakes("[defaults]\n",
                  {
                      {"runs = 0", "2:8", "not 0", "runs = 5"},
                      {"name = 'a'", "2:8", "cannot set 'name'", "[[workload]]"},
                  },
                  "\n" + workload_with("runs = 3"));
}

TEST(SuiteSteps, SkipStepsBelongsToTheStepsWindow) {
  EXPECT_EQ(first_workload(workload_with("window = 'steps'")).window.skip_steps, 2);
  EXPECT_EQ(first_workload(workload_with("skip_steps = 0\nwindow = 'steps'")).window.skip_steps, 0);
  const std::string shared = "[defaults]\nskip_steps = 7\n";
  EXPECT_EQ(first_workload(shared + workload_with("window = 'steps'")).window.skip_steps, 7);
  EXPECT_EQ(first_workload(shared + workload_with("window = 'steps:skip=2'")).window.skip_steps, 2);
  EXPECT_EQ(first_workload(shared + workload_with("")).window, Window{});
  expect_workload_mistakes({{"skip_steps = 3", "4:1", "does nothing", R"(window = "steps")"},
                            {"skip_steps = -1", "4:14", "skip_steps", "skip_steps = 5"}});
}

}  // namespace
}  // namespace perfgate::test
