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

}  // namespace
}  // namespace perfgate::test
