#include "framework/formats/trace_file.hpp"
#include "framework/trace/data_loaders.hpp"
#include "framework/trace/steps.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measuring.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

/// Runs Python on a stand-in for PyTorch.
class PythonHook : public LiveTest {
 protected:
  PythonHook() {
    std::filesystem::create_directory(box / "torch");
    box.write("torch/__init__.py", read_file(source_file("tests/python/stand_in_torch.py")));
    box.write("train.py", R"(import torch
optimizer = torch.optim.Optimizer()
for batch in torch.utils.data.DataLoader(range(9), batch_size=4):
    print(batch, optimizer.step())
)");
  }

  /// Expects `command` to do the same under perfgate as alone, and gives the names of its ranges.
  std::vector<std::string> ranges_of(const std::string& command, const std::string& env = "") {
    const Outcome alone = box.sh(env + " " + command + " 2>&1");
    EXPECT_THAT(alone, Exits(0));
    box.write("command.sh", command + " 2>&1");
    EXPECT_EQ(box.sh(env + " perfgate profile -o t.trace -- sh command.sh").out, alone.out);
    trace = read_trace(box / "t.trace");
    std::vector<std::string> names;
    names.reserve(ranges_in(trace).size());
    for (const Span& range : ranges_in(trace)) {
      names.push_back(trace.names[range.name]);
    }
    return names;
  }

  /// The steps found in six runs of `iteration`, which has the optimizers `a` and `b`.
  std::size_t steps_in(const std::string& iteration) {
    box.write("train.py",
              "import torch\na, b = torch.optim.Optimizer(), torch.optim.Optimizer()\n"
              "forward, parts = torch.forward, [object(), object()]\n"
              "for _ in range(6):\n    " +
                  iteration + "\n");
    ranges_of("python3 train.py");
    return steps_found(trace);
  }

  Trace trace;
};

TEST_F(PythonHook, MarksWaitsAndStepsAndDescribesTheLoader) {
  const std::vector<std::string> names = ranges_of("python3 train.py");
  EXPECT_EQ(std::ranges::count(names, "Optimizer.step"), 9);
  // One more starts the loader, and one finds it empty.
  EXPECT_EQ(std::ranges::count(names, "DataLoader.__next__"), 11);
  EXPECT_EQ(names.size(), 20);
  EXPECT_EQ(summarise_loader(select_window(trace, parse_window("steps")).value()),
            (LoaderSummary{"train.py:3",
                           {{"batch_size", "4"}, {"num_workers", "0"}, {"pin_memory", "False"}}}));
}

TEST_F(PythonHook, MarksOnlyTheOutermostStepAndLetsErrorsThrough) {
  box.write("train.py", R"(import torch
inner = torch.optim.Optimizer()
class Outer(torch.optim.Optimizer):
    def step(self):
        raise KeyError(inner.step())
for _ in range(2):
    try:
        Outer().step()
    except KeyError as error:
        print(error)
)");
  EXPECT_THAT(ranges_of("python3 train.py"), ElementsAre("Optimizer.step", "Optimizer.step"));
  EXPECT_LE(ranges_in(trace).at(0).time.end, ranges_in(trace).at(1).time.start);
}

TEST_F(PythonHook, CallsWithNoPassBetweenThemAreOneStep) {
  box.sh("echo 'forward = autograd.forward' >> torch/__init__.py");
  for (const char* iteration : {"forward(); a.step()", "forward(); a.step(); a.step(); a.step()",
                                "forward(); a.step(); a.step(); b.step(); b.step()",
                                "next(iter(torch.utils.data.DataLoader([1]))); a.step(); a.step()",
                                // As where a CUDA graph replays the passes.
                                "a.step()", "a.step(); b.step()"}) {
    EXPECT_EQ(steps_in(iteration), 5) << iteration;
  }
  EXPECT_EQ(steps_in("forward(); a.step(); forward(); a.step()"), 11);
}

TEST_F(PythonHook, AnOlderTorchHasOneStepForCallsOnDifferentParameters) {
  box.sh("echo 'forward = autograd = None' >> torch/__init__.py");
  EXPECT_EQ(steps_in("for part in parts: a.param_groups = [{'params': [part]}]; a.step()"), 5);
  EXPECT_EQ(steps_in("for _ in torch.utils.data.DataLoader([1]): a.step(); a.step()"), 11);
}

TEST_F(PythonHook, LeavesOsExitUsableAsABuiltIn) {
  box.write("leave.py", R"(import os, pickle
class Watchdog:
    die = pickle.loads(pickle.dumps(os._exit))
print(Watchdog.die.__name__, flush=True)
Watchdog().die(0)
raise SystemExit(1)
)");
  EXPECT_THAT(ranges_of("python3 leave.py"), ElementsAre());
}

TEST_F(PythonHook, LeavesThePathAndAnotherSitecustomizeAsTheyWere) {
  box.write("look.py", R"(import sys
print(sys.path, [name for name in ("torch", "ctypes", "typing") if name in sys.modules])
try:
    import sitecustomize
    print(sitecustomize.__file__)
except ImportError as error:
    print(error)
import train
)");
  std::filesystem::create_directories(box / "theirs");
  std::filesystem::create_directories(box / "broken");
  box.write("theirs/sitecustomize.py", "print('theirs ran')");
  box.write("broken/sitecustomize.py", "import no_such_module");
  for (const char* env : {"", "PYTHONPATH=", "PYTHONPATH=theirs", "PYTHONPATH=broken"}) {
    EXPECT_THAT(ranges_of("python3 look.py", env), Not(IsEmpty())) << env;
  }
}

TEST_F(PythonHook, LeavesAnUnknownTorchAlone) {
  box.write("torch/__init__.py", "");
  EXPECT_THAT(ranges_of("python3 -c 'import torch; print(vars(torch.__loader__))'"), IsEmpty());
}

TEST_F(PythonHook, CanBeSwitchedOff) {
  EXPECT_THAT(ranges_of("python3 train.py", "PERFGATE_PYTHON_HOOK=0"), IsEmpty());
  EXPECT_THAT(ranges_of("env PERFGATE_PYTHON_HOOK=0 python3 train.py"), IsEmpty());
  host_suite("command = 'python3 train.py'\nwindow = 'steps'\nenv = { PERFGATE_PYTHON_HOOK = 0 }");
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome.out, HasSubstr("the whole run, with no steps that could be trusted"));
  EXPECT_EQ(box.workload().at("window").at("spec"), "all");
}

TEST_F(PythonHook, GivesAHostWorkloadItsStepsAndWaits) {
  box.write("s.toml", R"([[workload]]
name = 'w'
source = 'host'
command = 'python3 train.py'
window = 'steps'
budgets = { step_time = { min = '1ns' }, data_wait_time = { min = '1ns' } })");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
}

TEST_F(PythonHook, StatsAndDiffTakeTheSkip) {
  ranges_of("python3 train.py");
  EXPECT_THAT(box.sh("perfgate stats t.trace --window steps --skip-steps 7"), Exits(0));
  EXPECT_THAT(box.sh("perfgate stats t.trace --window steps --skip-steps 8").err,
              HasSubstr("has 8 steps and skips the first 8"));
  EXPECT_THAT(box.sh("perfgate diff t.trace t.trace --window steps --skip-steps 8"), Exits(3));
  EXPECT_THAT(box.sh("perfgate diff t.trace t.trace --window steps --skip-steps -1"), Exits(2));
  EXPECT_THAT(box.sh("perfgate stats t.trace --skip-steps 1").err, HasSubstr("add --window steps"));
}

}  // namespace
}  // namespace perfgate::test
