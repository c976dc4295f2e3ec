// Our own files, of earlier and of later versions, through every command that reads them.

#include <fmt/format.h>

#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/formats/shard_json.hpp"
#include "framework/formats/trace_file.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

class Versions : public RecordedTest {
 protected:
  void expect_refusals(const std::string& file, const std::vector<std::string>& commands) const {
    const std::string before = box.read(file);
    for (const std::string& command : commands) {
      SCOPED_TRACE(command);
      const Outcome outcome = box.sh("perfgate " + command);
      EXPECT_THAT(outcome, Exits(2));
      EXPECT_THAT(outcome.out + outcome.err,
                  AllOf(HasSubstr(file), HasSubstr("99"), HasSubstr("upgrade perfgate")));
      EXPECT_EQ(box.read(file), before);
    }
  }

  /// Changes only the version, so that the rest would still be understood.
  void make_newer(const std::string& file) const {
    nlohmann::json document = box.json(file);
    document["schema"] = 99;
    box.write(file, document.dump());
  }
};

TEST_F(Versions, ANewerBaselineIsRefusedAndKept) {
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  make_newer(k_baseline);
  expect_refusals(k_baseline, {"run s.toml", "bless", "bless s.toml", "bless --from perfgate-out",
                               "run s.toml --baselines-from ."});
}

TEST_F(Versions, ANewerOutputFolderIsRefused) {
  const std::map<std::string, std::vector<std::string>> readers{
      {"a/runs.json", {"merge a", "bless --out a", "bless --from a", "bless --from ."}},
      {"a/shard.json", {"merge a"}},
      {"a/report.json", {"merge a", "comment a/report.json --dry-run"}}};
  for (const auto& [file, commands] : readers) {
    box.sh("perfgate run s.toml --shard 1/1 --out a");
    make_newer(file);
    expect_refusals(file, commands);
  }
  EXPECT_FALSE(box.has("perfgate-out/report.json"));
  EXPECT_FALSE(box.has(k_baseline));
}

TEST_F(Versions, ANewerTraceIsRefused) {
  std::string trace = box.read("w/1.trace");
  trace.at(k_trace_magic.size()) = 99;
  box.write("w/1.trace", trace);
  expect_refusals("w/1.trace", {"stats w/1.trace", "diff w/2.trace w/1.trace",
                                "export w/1.trace --format csv -o table", "run s.toml",
                                "bless s.toml", "calibrate s.toml"});
}

TEST_F(Versions, EachHasAStoredFile) {
  const std::map<std::string, int> newest{{".trace", k_trace_version},
                                          {".json", k_measurement_schema},
                                          {"/runs.json", k_measurement_schema},
                                          {"/shard.json", k_shard_schema},
                                          {"/report.json", k_report_schema}};
  for (const auto& [ending, last] : newest) {
    for (int version = 1; version <= last; ++version) {
      const std::string file = fmt::format("tests/fixtures/formats/version-{}{}", version, ending);
      EXPECT_TRUE(std::filesystem::exists(source_file(file))) << file;
    }
  }
}

TEST_F(Versions, AnOutputFolderOfVersion1CanBeMergedPostedAndBlessed) {
  ASSERT_THAT(box.sh(R"(cp -r "$SOURCE/tests/fixtures/formats/version-1" old)"), Exits(0));
  EXPECT_THAT(box.sh("perfgate merge old"), Exits(1));
  EXPECT_EQ(box.workload().at("findings").at(0).at("rule"), "data_loading_stall");
  // Later versions may add fields, but must lose none.
  const auto workloads_in = [&](const char* file) { return box.json(file).at("workloads"); };
  for (const auto& change : nlohmann::json::diff(workloads_in("old/report.json"),
                                                 workloads_in("perfgate-out/report.json"))) {
    EXPECT_EQ(change.at("op"), "add") << change;
  }
  EXPECT_EQ(parse_measurements(box.read("perfgate-out/runs.json"), "new"),
            parse_measurements(box.read("old/runs.json"), "old"));
  EXPECT_EQ(box.read("perfgate-out/runs.json"),
            read_file(source_file("tests/fixtures/formats/version-2/runs.json")));
  EXPECT_THAT(box.sh("perfgate comment old/report.json --dry-run").out,
              HasSubstr("Data loading stalls the GPU"));
  EXPECT_THAT(box.sh("perfgate bless --from old"), Exits(0));
  EXPECT_EQ(box.sh("ls baselines/recorded/*").out, "mnist.json\n");
}

}  // namespace
}  // namespace perfgate::test
