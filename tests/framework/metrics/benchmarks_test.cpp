#include "framework/metrics/benchmarks.hpp"

#include <gmock/gmock.h>

#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// Rounds of two calls with these kernel times, each after a flush of the cache that takes 100 µs.
void add_rounds(TraceBuilder& builder, Nanos start, const std::vector<Nanos>& lengths,
                const std::string& closing) {
  for (const Nanos length : lengths) {
    builder.launch("flush", start, start + 1us, start + 101us)
        .own_mark("Benchmark round", start + 1us)
        .launch("k", start + 2us, start + 110us, start + 110us + length)
        .launch("k", start + 3us, start + 500us, start + 500us + length)
        .own_mark("Benchmark round ends", start + 4us);
    start += 1ms;
  }
  builder.own_mark("Benchmark " + closing, start);
}

TEST(Benchmarks, GiveOneCallOfTheUsualRoundsThatCounted) {
  TraceBuilder builder;
  add_rounds(builder, 1ms, {90us, 90us, 90us, 10us, 300us, 12us, 9us},
             "rounds=400 marked=4 calls=2 graph=0 ps=1500 test_a[1 2]");
  builder.launch("reference", 20ms, 20ms, 20ms + 1902us);
  const Trace trace = builder.build();
  const auto [results, share, kernels] = benchmarks_in(select_window(trace, {}).value());
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0].name, "test_a[1 2]");
  EXPECT_EQ(results[0].repetitions, 400);
  EXPECT_EQ(results[0].values.at("kernel_time"), 11e3);
  EXPECT_EQ(results[0].values.at("kernel_count"), 1);
  EXPECT_EQ(results[0].values.at("real_time"), 1.5);
  EXPECT_EQ(trace.names[kernels.at("test_a[1 2]").first], "k");
  EXPECT_THAT(share.value(), ::testing::DoubleNear(0.47, 0.01));
}

TEST(Benchmarks, OfRanksAreToldApartAndThoseOutsideTheWindowLeftOut) {
  const std::string closing = "rounds=1 marked=1 calls=2 graph=0 ps=1 f()";
  TraceBuilder builder;
  add_rounds(builder.process(1).rank(1).range("measure", 0ms, 5ms), 1ms, {10us}, closing);
  add_rounds(builder, 10ms, {10us}, closing);
  add_rounds(builder.process(2).rank(0).range("measure", 0ms, 5ms), 2ms, {10us}, closing);
  const Trace trace = builder.build();
  const Benchmarks found =
      benchmarks_in(select_window(trace, parse_window("nvtx:measure")).value());
  ASSERT_EQ(found.results.size(), 2);
  EXPECT_EQ(found.results[0].name, "f() on rank 1");
  EXPECT_EQ(found.results[1].name, "f() on rank 0");
}

TEST(Benchmarks, AreNotMadeOfMarksThatDoNotAddUp) {
  for (const char* closing :
       {"rounds=2 marked=2 calls=1 graph=0 ps=1 f", "rounds=1 marked=1 calls=0 graph=0 ps=1 f",
        "rounds= marked=1 calls=1 graph=0 ps=1 f", "rounds=1", ""}) {
    TraceBuilder builder;
    add_rounds(builder, 1ms, {10us}, closing);
    const Trace trace = builder.build();
    EXPECT_THAT(benchmarks_in(select_window(trace, {}).value()).results, ::testing::IsEmpty());
  }
}

}  // namespace
}  // namespace perfgate::test
