#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

/// Gates real Python on the host, in a git repository.
class LiveSites : public LiveTest {
 protected:
  static constexpr const char* k_log = R"(import time

def flush():
    time.sleep(0.04)

def record(total):
    return total + 1
)";

  void SetUp() override {
    LiveTest::SetUp();
    box.write("app/log.py", k_log);
    box.write("app/main.py", R"(import time
import log

total = 0
for step in range(20):
    time.sleep(0.005)
    total = log.record(total)
)");
    suite("command = 'python3 app/main.py'");
  }

  void suite(const std::string& keys, const std::string& metric = "wall_time") const {
    box.write("s.toml", "[[workload]]\nname = 'w'\nsource = 'host'\nruns = 3\n" + keys +
                            "\nbudgets." + metric + " = { max_increase = '50%' }\n");
  }

  void commit() const {
    ASSERT_THAT(box.sh("git init -q && git add app s.toml && git commit -qm c"), Exits(0));
  }

  void add_flush() const {
    box.write("app/log.py",
              "# Logging.\n" + replace_all(k_log, "    return", "    flush()\n    return"));
  }

  /// The first site of a gate that must not pass. A busy machine may leave it undecided.
  nlohmann::json first_site(const std::string& flags = "") const {
    const Outcome gate = box.sh("perfgate run s.toml " + flags);
    EXPECT_THAT(gate, ::testing::AnyOf(Exits(1), Exits(4)));
    const nlohmann::json sites = box.workload().at("findings").at(0).at("sites");
    return sites.empty() ? nlohmann::json::object() : sites.at(0);
  }

  void expect_flush(const nlohmann::json& site) const {
    EXPECT_THAT(site.value("summary", ""), ::testing::StartsWith("adds a wait in flush()"));
    EXPECT_EQ(site.at("file"), "app/log.py");
    EXPECT_EQ(site.at("line"), 8);
    EXPECT_EQ(site.at("in_diff"), true);
    const nlohmann::json check = box.check("wall_time");
    EXPECT_LE(site.at("added_ns"), check.value("current", 0.0) - check.value("baseline", 0.0));
  }
};

TEST_F(LiveSites, ANewCallIsFoundFromABaseline) {
  commit();
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  add_flush();
  expect_flush(first_site());
  EXPECT_EQ(box.workload().at("runs"), 3);
  EXPECT_EQ(box.workload().at("origin_runs"), 1);
}

TEST_F(LiveSites, ANewCallIsFoundInAPairedRun) {
  commit();
  add_flush();
  expect_flush(first_site("--against HEAD"));
  EXPECT_TRUE(box.has("perfgate-out/logs/s/w/base/origins-1.log"));
}

TEST_F(LiveSites, AGateThatPassesTakesNoOriginRun) {
  host_suite("runs = 1\ncommand = 'python3 app/main.py; echo >> count'");
  ASSERT_THAT(box.sh("perfgate bless s.toml && perfgate run s.toml"), Exits(0));
  EXPECT_EQ(box.read("count"), "\n\n\n");
}

TEST_F(LiveSites, AHostWorkloadWithoutPythonIsNotRunForOrigins) {
  host_suite("runs = 1\ncommand = 'echo >> count'");
  EXPECT_THAT(box.sh("perfgate bless s.toml").out, HasSubstr("has no origins"));
  EXPECT_EQ(box.read("count"), "\n");
}

TEST_F(LiveSites, AnOriginRunThatFailsSpoilsNeitherABlessingNorAVerdict) {
  suite("command = 'echo >> count; [ $(($(wc -l < count) % 4)) != 0 ] && python3 app/main.py'");
  const Outcome blessed = box.sh("perfgate bless s.toml");
  ASSERT_THAT(blessed, Exits(0));
  EXPECT_THAT(blessed.out, HasSubstr("The baseline has no origins"));
  add_flush();
  EXPECT_THAT(first_site(), IsEmpty());
  EXPECT_THAT(box.workload().value("why_no_origins", ""), HasSubstr("exited with status 1"));
}

TEST_F(LiveSites, ASlowerBlockOfAPyTorchModelIsFoundWithItsModuleAndItsChange) {
  if (!current_variables().contains("PERFGATE_TEST_PYTHON")) {
    GTEST_SKIP() << "set PERFGATE_TEST_PYTHON to a Python that has PyTorch";
  }
  const std::string source = read_file(source_file("tests/python/blocks.py"));
  box.write("app/train.py", source);
  suite("command = '$PERFGATE_TEST_PYTHON app/train.py'\nwindow = 'steps'\nskip_steps = 2",
        "step_time");
  commit();
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  box.write("app/train.py", "\n\n" + replace_all(source, "self.repeats = 1",
                                                 "self.repeats = 40 if index == 2 else 1"));
  const nlohmann::json site = first_site();
  EXPECT_EQ(site.value("text", ""), "x = x + self.mlp(x) / self.repeats") << site;
  EXPECT_THAT(site.value("module", ""), ::testing::StartsWith("blocks.2"));
  EXPECT_THAT(site.at("changed").value("text", ""), HasSubstr("index == 2"));
}

}  // namespace
}  // namespace perfgate::test
