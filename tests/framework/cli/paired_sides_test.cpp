#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

/// A repository whose workloads print a cost, which is reported as a benchmark's time. Scripts run
/// in it, with $HEAD as its path and $SHARED as a folder outside.
class Sides : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    box.write("report", R"sh(read -r cost || exit 1
echo '{"context": {"num_cpus": 1}, "benchmarks": [{"name": "b", "run_type": "iteration",
 "iterations": 1, "real_time": '$cost', "cpu_time": 1, "time_unit": "ns"}]}' > "$PERFGATE_RESULTS"
)sh");
    box.write("repo/.gitignore", "build\n__pycache__\n");
    box.write("repo/README", "");
    box.write("repo/bin/cost", "#!/bin/sh\necho 100\n");
    box.write("repo/src/pkg/__init__.py", "from .cost import COST\n");
    box.write("repo/src/pkg/cost.py", "COST = 100\n");
    box.write("repo/bench.py", "import pkg\nprint(pkg.COST)\n");
    ASSERT_THAT(sh("chmod +x bin/cost; mkdir $SHARED; git init -q -b trunk"), Exits(0));
  }

  Outcome sh(const std::string& script) const {
    return box.sh("cd repo; export HEAD=$PWD SHARED=${PWD%/*}/shared; " + script);
  }

  /// Commits a suite that runs `command` as the base.
  void commit(const std::string& command, const std::string& keys = "") const {
    box.write("repo/s.toml", "[[workload]]\nname = 'w'\nsource = 'file'\nruns = 3\ncommand = '''" +
                                 command + " | sh $SHARED/../report'''\n" + keys + "\n");
    ASSERT_THAT(sh("git add s.toml README .gitignore bin src bench.py && git commit -qm c"),
                Exits(0));
  }

  /// Makes an environment in the tree, and gives its folder of packages.
  std::string environment() const {
    const std::string path = sh("python3 -m venv --without-pip env; echo env/lib/*/site-*").out;
    return path.substr(0, path.size() - 1);
  }

  void slow_down() const { sh("sed -i s/100/3000/ bin/cost src/pkg/cost.py"); }
  void change_harmlessly() const { sh("echo more >> README"); }

  Outcome gate(const std::string& prefix = "", const std::string& base = "trunk") const {
    return sh(prefix + " perfgate run s.toml --out ../perfgate-out --against " + base);
  }

  void expect_both_sides_measured(const std::string& prefix = "") const {
    change_harmlessly();
    EXPECT_THAT(gate(prefix), Exits(0));
    slow_down();
    EXPECT_THAT(gate(prefix), Exits(1));
    EXPECT_EQ(box.check("real_time", "benchmark:b").at("baseline"), 100);
    EXPECT_EQ(box.workload().at("differences").size(), 0);
  }

  void expect_invalid(const Outcome& outcome, const std::string& cause) const {
    ASSERT_THAT(outcome, Exits(3));
    EXPECT_THAT(box.workload().at("problem").at("cause").get<std::string>(), HasSubstr(cause));
  }

  /// For what the base cannot be led away from.
  void expect_valid_until_it_differs(const std::string& cause) const {
    change_harmlessly();
    EXPECT_THAT(gate(), Exits(0));
    slow_down();
    expect_invalid(gate(), cause);
  }
};

TEST_F(Sides, TheBaseImportsItsOwnFilesPastAPathFile) {
  commit("$HEAD/env/bin/python bench.py");
  // Installing leaves the last in the head's package.
  sh("echo $HEAD/src > " + environment() +
     "/pkg.pth; echo 'import pkg._version' >> bench.py;"
     "git commit -qam version; touch src/pkg/_version.py");
  expect_both_sides_measured();
}

TEST_F(Sides, TheBaseImportsItsOwnFilesPastAnImportHookAndInChildren) {
  commit("python -c 'import os; os.system(\"python bench.py\")'");
  const std::string packages = "repo/" + environment();
  box.write(packages + "/pkg.pth", "import finder\n");
  box.write(packages + "/finder.py", R"(import importlib.machinery, os, sys
class Finder:
    def find_spec(name, path, target=None):
        return importlib.machinery.PathFinder.find_spec(name, [os.environ["HEAD"] + "/src"])
sys.meta_path.insert(0, Finder)
)");
  expect_both_sides_measured("PATH=$HEAD/env/bin:$PATH");
}

TEST_F(Sides, TheBaseImportsItsOwnFilesPastALink) {
  commit("$HEAD/env/bin/python bench.py");
  sh("ln -s $HEAD/src/pkg " + environment());
  expect_both_sides_measured();
}

TEST_F(Sides, TheBaseMayLieInsideTheHead) {
  commit("python3 bench.py");
  expect_both_sides_measured("mkdir -p tmp; TMPDIR=$HEAD/tmp PYTHONPATH=$HEAD/src");
}

TEST_F(Sides, SearchPathsLeadToTheBasesOwnPrograms) {
  commit("cost");
  expect_both_sides_measured("PATH=$HEAD/bin:$PATH");
}

TEST_F(Sides, AWorkingFolderInTheHeadBecomesTheBasesOwn) {
  commit("./cost", "cwd = '${HEAD}/bin'");
  expect_both_sides_measured();
}

TEST_F(Sides, EachSideKeepsItsCodeThoughBothInstallIntoOneEnvironment) {
  const std::string link = environment() + "/pkg.pth";
  commit("$HEAD/env/bin/python bench.py", "setup = 'echo $PWD/src > $HEAD/" + link + "'");
  expect_both_sides_measured();
  EXPECT_EQ(sh("env/bin/python bench.py").out, "3000\n");
}

TEST_F(Sides, AHostWorkloadImportsItsOwnFilesAndKeepsTheProbesHook) {
  commit("");
  box.write("repo/s.toml", R"([[workload]]
name = 'w'
source = 'host'
runs = 1
command = 'python3 bench.py'
budgets.peak_rss = { max = '100 GB' })");
  sh("echo 'import sys; sys.modules[\"_perfgate_imports\"]' >> bench.py; git commit -qam host");
  slow_down();
  EXPECT_THAT(gate("PYTHONPATH=$HEAD/src"), Exits(0));
  EXPECT_EQ(box.read("perfgate-out/logs/s/w/base/run-1.log"), "100\n");
  EXPECT_EQ(box.read("perfgate-out/logs/s/w/run-1.log"), "3000\n");
}

TEST_F(Sides, APythonThatIgnoresTheHookIsSeenToImportTheHeadsModule) {
  commit("$HEAD/env/bin/python -I bench.py");
  sh("echo $HEAD/src > " + environment() + "/pkg.pth");
  expect_valid_until_it_differs("the base used the head's src/pkg/cost.py");
}

TEST_F(Sides, AChildIsSeenToRunTheHeadsScript) {
  commit("sh -c '$HEAD/bin/cost'");
  expect_valid_until_it_differs("the base used the head's bin/cost, and its own differs");
}

TEST_F(Sides, AScriptIsSeenEvenWithoutAnEnvironment) {
  commit("env -i sh " + (box / "repo/bin/cost").string());
  expect_valid_until_it_differs("the base used the head's bin/cost");
}

TEST_F(Sides, AFolderIsSeenWhereNothingOfTheBasesOwnRuns) {
  commit("env -i sh -c 'cd " + (box / "repo/bin").string() + " && ./cost'");
  expect_valid_until_it_differs("used no file of its own");
}

TEST_F(Sides, TheHeadsBuildIsSeenAsAProgramAndAsALibrary) {
  sh("mkdir build; cp /bin/echo build; cp " + built_file("checks/libdisk_faults.so").string() +
     " build/lib.so");
  for (const auto& [command, file] :
       {std::pair{"$HEAD/build/echo 100", "build/echo"},
        {"python3 -c \"import ctypes; ctypes.CDLL('$HEAD/build/lib.so'); print(1)\"",
         "build/lib.so"}}) {
    commit(command);
    change_harmlessly();
    expect_invalid(gate(), std::string(file) + ", and has none of its own");
  }
}

TEST_F(Sides, SharedDataToolsAndCachesInTheHeadAreNoFault) {
  sh("mkdir data .tools jit_cache; echo 1 > data/set; cp /bin/true .tools; cp /bin/true jit_cache;"
     "touch " +
     environment() + "/library.py");
  commit(
      "cat $HEAD/data/set > $HEAD/data/log; $HEAD/.tools/true; $HEAD/jit_cache/true;"
      "$HEAD/env/bin/python -c 'import library'; bin/cost");
  expect_both_sides_measured();
}

TEST_F(Sides, BuildingIntoOneFolderIsInvalidOnceTheResultsDiffer) {
  commit("$SHARED/tool",
         "setup = 'sed s/echo/exec\\ echo/ bin/cost > $SHARED/tool;"
         " chmod +x $SHARED/tool'");
  expect_valid_until_it_differs("shared/tool, which the base had written");
  EXPECT_EQ(sh("$SHARED/tool").out, "3000\n");
}

TEST_F(Sides, ABuildThatTheBaseFindsDoneIsInvalid) {
  commit("sh $SHARED/a.sh", "setup = 'test -e $SHARED/a.sh || tail -1 bin/cost > $SHARED/a.sh'");
  slow_down();
  expect_invalid(gate(), "shared/a.sh, which the head had written");
}

TEST_F(Sides, ToolsAndDataThatSetupsPutInOneFolderAreNoFault) {
  commit("$SHARED/once; $SHARED/always; cat $SHARED/data >&2; bin/cost",
         "setup = 'cd $SHARED; test -e once || cp /bin/true once; cp /bin/true always; echo $$ > "
         "data'");
  expect_both_sides_measured();
}

TEST_F(Sides, AnInstalledCopyOfTheHeadIsInvalid) {
  commit("$HEAD/env/bin/python bench.py");
  slow_down();
  sh("cp -r src/pkg " + environment());
  expect_invalid(gate(), "is a copy of the head's src/pkg/cost.py");
}

TEST_F(Sides, AProgramThatWasBuiltFromTheHeadIsInvalid) {
  commit("$SHARED/echo 100");
  slow_down();
  sh("cp /bin/echo $SHARED; echo CMAKE_HOME_DIRECTORY:INTERNAL=/usr > $SHARED/CMakeCache.txt");
  EXPECT_THAT(gate(), Exits(0));
  EXPECT_THAT(box.workload().at("notes").dump(), HasSubstr("Neither side"));
  sh("echo CMAKE_HOME_DIRECTORY:INTERNAL=$HEAD > $SHARED/CMakeCache.txt");
  expect_invalid(gate(), "was built from the head's tree");
}

TEST_F(Sides, EachReadsItsOwnTracesOrTheRunIsInvalid) {
  commit("");
  const auto read_from = [&](const std::string& folder) {
    box.write("repo/s.toml", "[[workload]]\nname = 'w'\ntraces = '" + folder + "/*.trace'\n");
    sh("git add -A && git commit -qm traces");
  };
  record_times("repo/w", {99, 100, 100, 101});
  read_from("${HEAD}/w");
  record_times("repo/w", {299, 300, 300, 301});
  EXPECT_THAT(gate(), Exits(1));
  read_from((box / "w").string());
  change_harmlessly();
  expect_invalid(gate(), "both sides read the same traces");
}

}  // namespace
}  // namespace perfgate::test
