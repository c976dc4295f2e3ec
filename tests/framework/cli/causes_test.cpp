#include "tests/framework/cli/real_python.hpp"

namespace perfgate::test {
namespace {

/// Runs tests/python/causes.py, without a GPU.
class RealCauses : public RealPython {
 protected:
  explicit RealCauses(const std::string& package = "gc") : RealPython(package) {
    copy_script("causes.py");
  }

  void record(const std::string& group) const {
    ASSERT_THAT(
        box.sh("for side in good bad; do PYTHONPATH=$side perfgate profile -o $side.trace -- " +
               std::string(k_python) + "causes.py $side " + group + " || exit; done"),
        Exits(0));
  }

  nlohmann::json findings_on(const std::string& range) const {
    const Outcome diff =
        box.sh("perfgate diff good.trace bad.trace --format json --window nvtx:" + range);
    return nlohmann::json::parse(diff.out).at("workloads").at(0).at("findings");
  }

  /// Its rule and its summary.
  std::string first_finding(const std::string& range) const {
    const nlohmann::json finding = findings_on(range).at(0);
    return finding.at("rule").get<std::string>() + ": " + finding.at("summary").get<std::string>();
  }
};

struct RealCausesInPyTorch : RealCauses {
  RealCausesInPyTorch() : RealCauses("torch") {}
};

struct RealCausesInJax : RealCauses {
  RealCausesInJax() : RealCauses("jax") {}
};

auto is_finding(const std::string& rule, const std::string& words) {
  return testing::AllOf(testing::StartsWith(rule + ": "), HasSubstr(words));
}

TEST_F(RealCauses, InPlainPythonThatRunsNoExitHandlers) {
  ASSERT_THAT(box.sh(R"(
    mkdir -p good/fast_lib-1.0.dist-info bad/fast_lib-1.1.dist-info good/fastlib bad/fastlib
    for metadata in */*.dist-info; do echo fastlib/__init__.py,, > $metadata/RECORD; done
    printf 'import colorsys\ndef work(): pass\n' > good/fastlib/__init__.py
    printf 'import colorsys\ndef work(): sum(range(3000000))\n' > bad/fastlib/__init__.py)"),
              Exits(0));
  record("plain");
  EXPECT_THAT(first_finding("collect"),
              is_finding("garbage_collection", "from 0 to 10. The program asks for them"));
  EXPECT_THAT(findings_on("library").dump(), HasSubstr("fast_lib went from 1.0 to 1.1"));
}

TEST_F(RealCauses, TheCollectorsCallbackSwallowsNoSignal) {
  const Outcome outcome =
      box.sh("perfgate profile -o t.trace -- python3 causes.py good interrupted");
  EXPECT_THAT(outcome.out, HasSubstr("interrupted"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("Exception ignored")));
}

TEST_F(RealCausesInPyTorch, AreNamedWithTheirReasonsAndLines) {
  record("pytorch");
  const auto line_marked = [&](const std::string& mark) {
    const std::string text = box.read("causes.py");
    return "causes.py:" +
           std::to_string(1 + std::ranges::count(text.substr(0, text.find("  # " + mark)), '\n'));
  };
  EXPECT_THAT(first_finding("break"), HasSubstr(line_marked("break") + " breaks the graph"));
  EXPECT_THAT(
      first_finding("recompile"),
      is_finding("recompilation", "scale is compiled again because the guard `temperature == "));
  EXPECT_THAT(first_finding("save"),
              is_finding("blocking_io", line_marked("save") + " calls torch.save"));
  EXPECT_THAT(first_finding("break"), is_finding("graph_break", "Data-dependent branching"));
}

TEST_F(RealCausesInJax, AreNamedWithTheirReasons) {
  record("jax");
  EXPECT_THAT(first_finding("shapes"),
              is_finding("recompilation", "batch went from float32[4] to float32[5]"));
  EXPECT_THAT(
      first_finding("closure"),
      is_finding("recompilation", "update is compiled again because it is a new function object"));
}

}  // namespace
}  // namespace perfgate::test
