// Names of suites, workloads and GPUs, as they become paths.

#include <fmt/format.h>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

using NamesAsPaths = LiveTest;

TEST_F(NamesAsPaths, EachWorkloadGetsFilesOfItsOwnInsideTheFolders) {
  box.write("in/s.toml", fmt::format(R"(name = '..'
      [[workload]]
      name = '${{n}}'
      source = 'host'
      command = ['echo', '${{n}}']
      runs = 1
      budgets.peak_rss = {{ max = '100 GB' }}
      matrix.n = ['.', '..', '../../../../up', '{}', '-rf', '.git', 'a/b', 'a%2Fb', 'a\b', 'a b',
                  'a', 'a.json', '*', '{}'])",
                                     (box / "absolute").string(), std::string(200, 'x')));
  const std::string outside = "find . -path ./in -prune -o -print | sort";
  const std::string before = box.sh(outside).out;
  ASSERT_THAT(box.sh("cd in && perfgate bless s.toml && perfgate run s.toml --out a && "
                     "perfgate merge a"),
              Exits(0));
  EXPECT_EQ(box.sh(outside).out, before);
  EXPECT_EQ(box.sh("ls in/baselines/%2E./host | wc -l").out, "14\n");
  EXPECT_EQ(box.sh("cat in/perfgate-out/logs/%2E./*/run-1.log | sort -u | wc -l").out, "14\n");
}

TEST_F(NamesAsPaths, ThoseInAnArtifactStayInsideTheBaselines) {
  box.sh("perfgate run s.toml");
  nlohmann::json runs = box.json("perfgate-out/runs.json");
  runs["workloads"][0].update({{"suite", ".."}, {"gpu", "../gpu"}, {"workload", ""}});
  box.write("perfgate-out/runs.json", runs.dump());
  EXPECT_THAT(box.sh("perfgate bless --baselines a/b"), Exits(0));
  EXPECT_EQ(box.sh("find a -type f").out, "a/b/%2E./%2E.%2Fgpu/%.json\n");
}

TEST_F(NamesAsPaths, AGpuNameThatIsTooLongSpoilsOnlyItsWorkload) {
  record("v", {gemm_trace(100, std::string(300, 'g'))});
  box.write("s.toml", recorded("w") + recorded("v"));
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(2));
  const Outcome outcome = box.sh("perfgate run s.toml");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("File name too long"));
  EXPECT_EQ(box.workload().at("outcome"), "passed");
}

TEST_F(NamesAsPaths, ThatDifferOnlyInCaseAreRefused) {
  box.write("one.toml", recorded("w") + recorded("W"));
  box.write("matrix.toml", recorded("w") + "matrix.layout = ['nt', 'NT']");
  box.write("other.toml", "name = 'S'\n" + recorded("w"));
  for (const std::string suites : {"one.toml", "matrix.toml", "s.toml other.toml"}) {
    const Outcome outcome = box.sh("perfgate bless " + suites);
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.err, HasSubstr("differs only in case")) << suites;
  }
}

TEST_F(NamesAsPaths, AnotherWorkloadsBaselineIsNeitherUsedNorReplacedWhereCaseIsIgnored) {
  // The link stands for such a disk.
  ASSERT_THAT(box.sh("perfgate bless s.toml && ln -s s baselines/S"), Exits(0));
  const std::string old = box.read(k_baseline);
  box.write("other.toml", "name = 'S'\n" + recorded("w"));
  for (const std::string command : {"run", "bless"}) {
    const Outcome outcome = box.sh("perfgate " + command + " other.toml");
    EXPECT_THAT(outcome, Exits(2));
    EXPECT_THAT(outcome.out, HasSubstr("ignores case"));
  }
  EXPECT_EQ(box.read(k_baseline), old);
  EXPECT_THAT(
      box.sh("rm s.toml baselines/S && mv baselines/s baselines/S && perfgate run other.toml"),
      Exits(0));
}

}  // namespace
}  // namespace perfgate::test
