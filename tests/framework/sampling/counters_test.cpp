#include <gmock/gmock.h>

#include "framework/sampling/counter_sample.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test::counters {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Counters : public testing::Test {
 protected:
  /// The ranges and calls are those of `builder`.
  void read(const std::string& counter, const TraceBuilder& builder = {}) {
    trace = builder.build();
    trace.counting.counters = {counter};
    trace.counting.parts = parts_of(trace.counting.counters);
  }

  /// The next launch, a microsecond after the last. It was profiled if it has `values`.
  CountedLaunch& launch(std::string_view kernel, std::vector<std::optional<double>> values = {},
                        std::uint32_t blocks = 1) {
    return trace.counting.launches.emplace_back(
        CountedLaunch{.time = 1us * trace.counting.launches.size(),
                      .process = 100,
                      .kernel = trace.names.intern(kernel),
                      .shape = {.grid = {blocks, 1, 1}},
                      .values = std::move(values)});
  }

  Series total(std::string_view text = "", const std::optional<TracedKernels>& traced = {}) const {
    const Scope scope = *parse_scope(text);
    Sample sample;
    sample_counters(sample, *select_window(trace, {}), scope, traced ? &*traced : nullptr);
    Measurement measurement;
    measurement.add(sample);
    return measurement[subject_of(scope)].figures.begin()->second;
  }

  Trace trace;
};

TEST_F(Counters, EachProfiledLaunchStandsForThoseOfItsOwnShape) {
  read("instructions");
  launch("k", {100});
  launch("k");
  launch("k");
  launch("k", {5000}, 50);
  EXPECT_THAT(total().samples, ElementsAre(5300));
  EXPECT_EQ(total().remark, "extrapolated from 2 of 4 launches");
}

TEST_F(Counters, AdviseMoreLaunchesWhereTracedOnesOfAShapeDiffer) {
  read("instructions");
  launch("k", {100});
  launch("k");
  const auto remark_with = [&](Nanos second) {
    const Trace traced =
        TraceBuilder().kernel("k", 0us, 10us).kernel("k", 20us, 20us + second).build();
    TracedKernels kernels;
    kernels.add(*select_window(traced, {}), 1);
    return total("", kernels).remark;
  };
  EXPECT_EQ(remark_with(12us), "extrapolated from 1 of 2 launches");
  EXPECT_THAT(remark_with(40us), HasSubstr("raise counter_launches"));
}

TEST_F(Counters, NeedAsManyLaunchesAsEveryTracedRunHad) {
  read("instructions");
  launch("k", {100});
  EXPECT_THAT(total("", TracedKernels{.counts = {2}}).missing,
              HasSubstr("launched 1 kernel, and traced runs 2"));
  EXPECT_THAT(total("", TracedKernels{.counts = {2, 3}}).samples, ElementsAre(100));
}

TEST_F(Counters, ATotalOfProfiledLaunchesAloneHasNoRemark) {
  read("instructions");
  launch("k", {100});
  launch("k", {900});
  EXPECT_THAT(total().samples, ElementsAre(1000));
  EXPECT_EQ(total().remark, "");
}

TEST_F(Counters, SamplesThatDisagreeAreSaidTo) {
  read("instructions");
  launch("k", {100});
  launch("k", {900});
  launch("k");
  EXPECT_THAT(total().remark, HasSubstr("raise counter_launches"));
}

TEST_F(Counters, PartsAreSummedBeforeARatioIsTaken) {
  read("gld_efficiency");
  launch("large", {32 * 990, 990});
  launch("small", {4 * 10, 10});
  // The mean of the two ratios would be 56%.
  EXPECT_THAT(total().samples, ElementsAre(testing::DoubleNear(0.99125, 1e-9)));
}

TEST_F(Counters, APerfworksRatioIsWeighedByTime) {
  read("sm__throughput.avg.pct_of_peak_sustained_elapsed");
  launch("long", {80, 9000});
  launch("short", {20, 1000});
  launch("undefined", {std::nullopt, 1000});
  EXPECT_THAT(total().samples, ElementsAre(74));
}

TEST_F(Counters, WhatWasNotMeasuredHasNoValue) {
  read("gld_efficiency");
  launch("no_loads", {0, 0});
  launch("passed_over");
  launch("unreadable", {std::nullopt, 8});
  EXPECT_THAT(total("kernel:no_loads").missing, HasSubstr("no launch did any"));
  EXPECT_THAT(total("kernel:passed_over").missing,
              HasSubstr("no launch of passed_over was profiled"));
  EXPECT_THAT(total("kernel:unreadable").missing, HasSubstr("no value for unreadable"));
  EXPECT_THAT(total("kernel:no_load").missing, HasSubstr("did you mean 'no_loads'"));
  EXPECT_TRUE(total().samples.empty());
}

TEST_F(Counters, KernelsThatWaitForPeersAreLeftOutAndSaidToBe) {
  read("instructions");
  launch("k", {100});
  launch("ncclDevKernel").waits_for_peers = true;
  EXPECT_THAT(total().samples, ElementsAre(100));
  EXPECT_EQ(total().remark, "without 1 launch of kernels that wait for peers");
  EXPECT_THAT(total("kernel:nccl*").missing, HasSubstr("wait for peers"));
}

TEST_F(Counters, ARangeHasItsOwnLaunches) {
  read("instructions", TraceBuilder().range("backward", 1us, 3us));
  launch("k", {100});
  launch("k", {700}).phase = 1;
  launch("k").phase = 1;
  EXPECT_THAT(total("range:backward").samples, ElementsAre(1400));
  EXPECT_THAT(total().samples, ElementsAre(1500));
}

TEST_F(Counters, AGraphLeavesOnlyTheScopesThatAreKnownToLieOutsideIt) {
  read("instructions", TraceBuilder().range("eager", 0us, 1us).call("cuGraphLaunch", 5us, 6us));
  launch("k", {100});
  EXPECT_THAT(total().missing, HasSubstr("CUDA graphs"));
  EXPECT_THAT(total("kernel:k").missing, HasSubstr("CUDA graphs"));
  EXPECT_THAT(total("kernel:k", TracedKernels{.counts = {1}}).samples, ElementsAre(100));
  EXPECT_THAT(total("range:eager").samples, ElementsAre(100));
}

TEST_F(Counters, AnImportedLogGivesSumsAndTheRatiosOfSingleKernels) {
  for (const char* kernel : {"a", "b"}) {
    trace.counters.push_back({trace.names.intern(kernel), 0, "gld_efficiency", "%", 4, 50, 50, 50});
  }
  EXPECT_THAT(total("kernel:a").samples, ElementsAre(0.5));
  EXPECT_THAT(total().missing, HasSubstr("not its parts"));
  for (KernelCounter& row : trace.counters) {
    row.metric = "gld_transactions";
    row.unit = "";
  }
  EXPECT_THAT(total().samples, ElementsAre(400));
}

TEST(CounterNames, AllStandsForOursAndAnyPerfworksNameIsTaken) {
  const std::vector<std::string> names{"instructions", "all", "lts__t_sectors.sum"};
  EXPECT_EQ(resolve_counters(names).size(), all_counters().size() + 1);
  const auto refusal = [](const std::string& name) {
    return error_of([&] { resolve_counters({&name, 1}); });
  };
  EXPECT_THAT(refusal("instruction"), HasSubstr("did you mean 'instructions'"));
  EXPECT_THAT(refusal("lts__t_sectors"), HasSubstr("needs an ending"));
}

}  // namespace
}  // namespace perfgate::test::counters
