#include "framework/trace/each_range.hpp"

#include <gmock/gmock.h>

#include "framework/metrics/metric.hpp"
#include "tests/support/measuring.hpp"

namespace perfgate::test {
namespace {

TEST(EachRange, HasTheFiguresThatItsNameHasAsAScope) {
  TraceBuilder builder;
  builder.range("window", 5us, 900us).range("test_early", 0us, 2us);
  for (int i = 0; i < 30; ++i) {
    const Nanos at = i * 29us;
    builder.range("test_" + std::to_string(i % 7), at, at + 40us);
    builder.launch("k", at + 3us, at + 20us, at + 20us + i * 1us)
        .call("cudaMemcpy", at + 5us, at + 9us);
    builder.copy(CopyKind::h2d, i, at + 6us, at + 8us)
        .call("cudaDeviceSynchronize", at + 10us, at + 15us);
  }
  const Trace trace = builder.build();
  const TraceView window = select_window(trace, parse_window("nvtx:window")).value();
  const auto each = select_each_range(window, matching_ranges(trace, "test_*"));
  EXPECT_EQ(each.size(), 7U);
  for (const auto& [name, view] : each) {
    const TraceView alone = select_scope(window, {Scope::Kind::range, trace.names[name]}).value();
    for (const Metric& metric : all_metrics()) {
      if (!metric.is_counter() && metric.applies_to(Scope::Kind::range)) {
        EXPECT_EQ(metric.measure(view), metric.measure(alone)) << metric.name;
      }
    }
  }
}

TEST(EachRange, LeavesAnAutotunersLaunchesOutOfATest) {
  TraceBuilder builder;
  builder.range("test_a", 0us, 100us).range("triton.autotune", 10us, 50us);
  builder.launch("tried", 20us, 21us, 22us).launch("chosen", 60us, 61us, 62us);
  const Trace trace = builder.build();
  const TraceView window = select_window(trace, {}).value();
  const std::vector<const Span*> ranges = matching_ranges(trace, "test_a");
  const NameId test = ranges.at(0)->name;
  EXPECT_EQ(select_each_range(window, ranges).at(test).kernels.size(), 2);
  EXPECT_EQ(select_each_range(window, ranges, {test}).at(test).kernels,
            std::vector{&trace.kernels.at(1)});
}

}  // namespace
}  // namespace perfgate::test
