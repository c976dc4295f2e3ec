#include <gmock/gmock.h>

#include <map>

#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

class EachName : public RecordedTest {
 protected:
  /// Three runs of these cases, each a range with a kernel of its name that takes so many µs.
  void record_cases(const std::map<std::string, int>& cases) const {
    TraceBuilder builder;
    Nanos now{};
    for (const auto& [name, time] : cases) {
      builder.range(name, now, now + 1us).launch(name, now, now + 1us, now + 1us + time * 1us);
      now += 1s;
    }
    record("w", std::vector(3, builder.build()));
  }

  void bless(const std::string& table, const std::map<std::string, int>& cases) const {
    box.write("s.toml", "[[workload]]\nname = 'w'\ntraces = 'w/*'\n[workload." + table +
                            ".'test_*']\neach = true\nkernel_time = { max_increase = '5%' }\n");
    record_cases(cases);
    ASSERT_THAT(box.sh("perfgate bless s.toml && perfgate run s.toml && perfgate calibrate s.toml"),
                Exits(0));
  }

  /// "SCOPE VERDICT" for each check that gates and did not pass.
  std::vector<std::string> gate(const std::map<std::string, int>& cases, int code) const {
    record_cases(cases);
    EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(code));
    std::vector<std::string> lines;
    const nlohmann::json workload = box.workload();
    for (const nlohmann::json& check : workload.at("checks")) {
      if (check.at("verdict") != "passed" && check.at("budget").at("gate") == true) {
        lines.push_back(check.value("scope", "") + " " + check.value("verdict", ""));
      }
    }
    return lines;
  }
};

TEST_F(EachName, OfARangeGlobIsCheckedApart) {
  bless("ranges", {{"test_big", 9000}, {"test_small[1]", 10}, {"other", 10}});
  EXPECT_THAT(gate({{"test_big", 9000}, {"test_small[1]", 30}, {"other", 30}}, 1),
              ElementsAre("range:test_small[1] regressed"));
  EXPECT_THAT(gate({{"test_big", 9000}, {"test_new", 10}}, 3),
              ElementsAre("range:test_new no_baseline", "range:test_small[1] invalid"));
}

TEST_F(EachName, StaysApartFromGlobsAndNamesThatReadTheSame) {
  const auto cases = [](int time) {
    return std::map<std::string, int>{{"test_\xe8", time}, {"test_\xe9", 10}, {"test_*", 10}};
  };
  bless("ranges", cases(10));
  EXPECT_THAT(gate(cases(30), 1), ElementsAre(R"(range:"test_\xe8" regressed)"));
  EXPECT_EQ(box.check("kernel_time", R"(range:"test_*")").at("current"), 10e3);
}

TEST_F(EachName, OfAKernelThatWentKeepsItsFloor) {
  bless("kernels", {{"test_big", 9000}, {"test_small", 10}});
  box.sh("echo 'kernel_count = { min = 1 }' >> s.toml");
  EXPECT_THAT(gate({{"test_big", 9000}}, 1), ElementsAre("kernel:test_small over_budget"));
}

TEST_F(EachName, OfAKernelGlobIsCheckedApartAndTheirSumIfTheyChange) {
  bless("kernels", {{"test_big", 9000}, {"test_small", 10}});
  EXPECT_THAT(gate({{"test_big", 9000}, {"test_small", 30}}, 1),
              ElementsAre("kernel:test_small regressed"));
  EXPECT_THAT(gate({{"test_big", 9000}, {"test_tiny", 10}}, 0), IsEmpty());
  EXPECT_THAT(gate({{"test_huge", 20'000}, {"test_small", 10}}, 1),
              ElementsAre("kernel:test_* regressed"));
}

}  // namespace
}  // namespace perfgate::test
