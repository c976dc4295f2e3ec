#include "framework/pipeline/measuring_loop.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace perfgate::test {
namespace {

using testing::ElementsAre;

/// Takes runs in batches, of which two rounds are worth a start-up.
struct ScriptedSource final : SampleSource {
  /// Of its runs, over and over.
  std::vector<double> step_times;
  /// T for each traced run, and O for an origin run.
  std::vector<std::string>* batches = nullptr;

  Sample take(RunKind kind, int number) override {
    Sample sample;
    if (kind == RunKind::origins) {
      sample.origins.emplace();
      return sample;
    }
    sample.add(subject_of(Scope{}), "step_time", step_times[(number - 1) % step_times.size()]);
    sample.turn_steps = 3;
    return sample;
  }
  std::vector<RunKind> take_ahead(std::span<const RunOrder> wanted, SampleSource*,
                                  const AnnounceBatch&) override {
    std::vector<RunKind> kinds;
    std::string& batch = batches->emplace_back();
    for (const RunOrder& order : wanted.first(worth_taking(wanted, 2))) {
      kinds.push_back(order.kind);
      batch += order.kind == RunKind::origins ? 'O' : 'T';
    }
    return kinds;
  }
  RunLimits limits() const override { return {3, 15}; }
  Provenance provenance() const override { return {}; }
};

/// Of a paired gate under a budget of 1%, whose base takes 100 ns a step.
std::vector<std::string> batches_for(const std::vector<double>& step_times) {
  const Workload workload{
      .budgets = {{.metric = "step_time", .max_increase = Allowance{0.01, true}}}};
  std::vector<std::string> batches;
  const auto collect = [&](const std::vector<double>& times) {
    auto source = std::make_unique<ScriptedSource>();
    source->step_times = times;
    source->batches = &batches;
    return Collector(workload, std::move(source), [](std::string_view) {});
  };
  Collector base = collect({100});
  Collector head = collect(step_times);
  measure(head, {.base = &base}, {.looks = 13}, Stop::when_decided);
  return batches;
}

TEST(MeasuringLoop, TakesThePairsThatWillDecideInOneBatch) {
  EXPECT_THAT(batches_for({100, 100.1, 99.9}), ElementsAre("TT"));
  EXPECT_THAT(batches_for({100, 101.4, 98.6}), ElementsAre("TT", "TTTTT"));
}

TEST(MeasuringLoop, AddsAnOriginRunToItIfTheGateIsLikelyToFail) {
  EXPECT_THAT(batches_for({103, 104.5, 101.5}), ElementsAre("TT", "TOTTTT"));
}

}  // namespace
}  // namespace perfgate::test
