#include "framework/base/text.hpp"
#include "framework/runner/installation.hpp"
#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

class Installed : public LiveTest {
 protected:
  void SetUp() override {
    LiveTest::SetUp();
    if (!IsSkipped()) {
      ASSERT_THAT(box.sh(shell_join(std::vector<std::string>{
                             PERFGATE_CMAKE, "--install", built_file("").string(), "--component",
                             "runtime", "--prefix", (box / "first").string()}) +
                         " && mv first 'moved tree'"),
                  Exits(0));
    }
  }
};

TEST_F(Installed, WorksAfterAMoveAndThroughALink) {
  host_suite(R"(command = 'nvtx_workload nested && printenv NVTX_INJECTION64_PATH > probe'
                window = 'nvtx:outer')");
  EXPECT_THAT(box.sh("ln -s 'moved tree/bin/perfgate' link && ./link run s.toml"), Exits(0));
  EXPECT_THAT(box.read("probe"), HasSubstr("/moved tree/lib/"));
}

TEST_F(Installed, PythonRunsTheHookAndCachesNothingInTheTree) {
  const Outcome outcome = box.sh(R"sh(
      env -u PYTHONDONTWRITEBYTECODE moved*/bin/perfgate profile -o t -- \
        python3 -c 'import sys; print("_perfgate_imports" in sys.modules)'
      find moved* -name __pycache__ -o -name '*.pyc')sh");
  EXPECT_EQ(outcome.out, "True\n");
}

TEST_F(Installed, HasTheSchemaAndEachShellsCompletion) {
  EXPECT_THAT(box.sh(R"(cd moved*/share &&
      perfgate schema | cmp - perfgate/suite.schema.json &&
      perfgate completion bash | cmp - bash-completion/completions/perfgate &&
      perfgate completion zsh | cmp - zsh/site-functions/_perfgate &&
      perfgate completion fish | cmp - fish/vendor_completions.d/perfgate.fish)"),
              Exits(0));
}

TEST_F(Installed, SaysWhichPartIsMissing) {
  const Outcome outcome = box.sh("rm -r moved*/lib; moved*/bin/perfgate profile -o t -- true");
  EXPECT_THAT(outcome, Exits(2));
  EXPECT_THAT(outcome.err, HasSubstr("libperfgate_probe.so"));
}

TEST_F(Installed, NeedsOnlyGlibc) {
  const std::string needs = box.sh(R"(
      find moved* -type f ! -name '*.py' ! -path '*/share/*' -exec objdump -p {} + |
      awk '$1 == "NEEDED" || $1 ~ /^R(UN)?PATH$/ { print $2 }')")
                                .out;
  EXPECT_THAT(
      split(trim(needs), '\n'),
      Each(::testing::ResultOf(
          [](std::string_view name) { return std::string(name); },
          ::testing::MatchesRegex(R"((lib(c|m|dl|rt|pthread|resolv)|ld-linux.*)\.so\..)"))));
}

TEST_F(Installed, TheProbeExportsOnlyItsEntryPoints) {
  const Outcome names = box.sh(
      "LC_ALL=C nm -D --defined-only -j moved*/lib/perfgate/libperfgate_probe.so |"
      "sed 's/^perfgate_hook_.*/perfgate_hook_*/' | uniq");
  EXPECT_EQ(names.out,
            std::string(built_with_cuda() ? "InitializeInjection\n" : "") +
                "InitializeInjectionNvtx2\nInitializeInjectionNvtxExtension\n"
                "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE\nperfgate_hook_*\n");
}

}  // namespace
}  // namespace perfgate::test
