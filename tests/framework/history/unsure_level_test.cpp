#include "tests/framework/history/project.hpp"

namespace perfgate::test {
namespace {

/// A benchmark that reports the committed file `cost` times $LUCK and $K, blessed and recorded at
/// 100.
class UnsureLevel : public ProjectWithHistory {
 protected:
  void SetUp() override {
    box.write("bench", R"sh(cat > "$PERFGATE_RESULTS" <<END
{"context": {"num_cpus": 1}, "benchmarks": [{"name": "b", "run_type": "iteration", "iterations": 1,
 "real_time": $(($(cat cost) * ${LUCK:-100} * K + $$ % 7)), "cpu_time": 1, "time_unit": "ns"}]}
END
)sh");
    box.write("s.toml",
              "[[workload]]\nname = 'w'\nsource = 'file'\nruns = 4\ncommand = 'sh bench'\n"
              "env.K = '${K:-1}'\nbenchmarks.b.real_time.max_increase = '10%'\n");
    box.write(".gitignore", "perfgate-out\n");
    must("git init -qb main");
    cost(100);
    must("perfgate bless s.toml");
    for (int i = 0; i < 3; ++i) {
      cost(100);
      record_main();
    }
  }

  void cost(int amount) const {
    box.write("cost", std::to_string(amount));
    must("git add . && git commit -q --allow-empty -m cost");
  }

  void record_main(const std::string& variables = "") const {
    must(variables + " " + k_gate + "; perfgate history add");
  }

  Outcome change_to(int amount) const {
    fork();
    cost(amount);
    return gate();
  }
};

TEST_F(UnsureLevel, AfterABadNightPassesNoSlowdownOfItsSize) {
  cost(100);
  record_main("LUCK=130");
  EXPECT_THAT(change_to(138), Exits(1));
  EXPECT_THAT(notes(), AllOf(HasSubstr("was measured here"), Not(HasSubstr("over its budget"))));
}

TEST_F(UnsureLevel, AfterARegressionFailsNoChangeThatMendsPartOfIt) {
  cost(130);
  record_main();
  EXPECT_THAT(change_to(120), Exits(0));
}

TEST_F(UnsureLevel, WithoutARecordOfTheForkIsMeasured) {
  cost(130);
  EXPECT_THAT(change_to(130), Exits(0));
  must("git checkout -q main");
  record_main();
  cost(130);
  record_main();
  cost(100);
  EXPECT_THAT(change_to(130), Exits(1));
}

TEST_F(UnsureLevel, OfOtherVariablesGivesWayToTheBaseline) {
  for (int i = 0; i < 2; ++i) {
    cost(100);
    record_main("K=2");
  }
  EXPECT_THAT(change_to(150), Exits(1));
  EXPECT_THAT(notes(), HasSubstr("other variables"));
}

TEST_F(UnsureLevel, ThatLacksABenchmarkWhichIsBackTakesItFromTheBaseline) {
  must(R"(sed -i 's/"name": "b"/"name": "other"/' bench && sed -i 's/\.b\./.other./' s.toml)");
  for (int i = 0; i < 3; ++i) {
    cost(100);
    record_main();
  }
  must("git checkout main~3 -- bench s.toml");
  EXPECT_THAT(change_to(100), Exits(0));
  cost(130);
  EXPECT_THAT(gate(), Exits(1));
}

}  // namespace
}  // namespace perfgate::test
