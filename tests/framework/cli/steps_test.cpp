#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/loops.hpp"

namespace perfgate::test {
namespace {

class StoredSteps : public RecordedTest {
 protected:
  StoredSteps() {
    box.write("s.toml", recorded("w") + "window = 'steps'\nbudgets.step_time.max_increase = '5%'");
  }

  /// Thirty steps, each through 24 such layers.
  void record_layers(const std::string& layer, const std::string& gpu = "Example GPU") const {
    Trace trace = run_of(repeated("e" + repeated(layer, 24) + "h.", 30)).build();
    trace.environment.gpu = gpu;
    record("w", {trace, trace, trace});
  }

  int steps_of_gate() const { return box.workload().at("window").at("steps"); }
};

TEST_F(StoredSteps, StayTheBaselinesWhenASyncComesIntoEachLayer) {
  record_layers("nqanmgm");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  record_layers("nqa.nmgm");
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  EXPECT_EQ(steps_of_gate(), 28);
  EXPECT_EQ(box.check("step_time").at("verdict"), "regressed");
}

TEST_F(StoredSteps, AreNotThoseOfAnotherModelsOutdatedBaseline) {
  record_layers("nqanmgm", "Former GPU");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  record_layers("nqa.nmgm");
  EXPECT_THAT(box.sh("perfgate bless s.toml && perfgate run s.toml"), Exits(0));
  EXPECT_EQ(steps_of_gate(), 718);
}

}  // namespace
}  // namespace perfgate::test
