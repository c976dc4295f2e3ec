#include "framework/trace/idle_gaps.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/device_times.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using Gaps = std::vector<std::pair<Interval, const Operation*>>;

/// Times are few, so that work often touches, starts together or has no length.
Trace crowded_trace(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<std::uint32_t>(random() % limit); };
  TraceBuilder builder;
  for (int event = 0; event < 14; ++event) {
    const Nanos start(below(30));
    const Nanos end = start + Nanos(below(4));
    builder.device(below(2)).call("cudaLaunchKernel", start - Nanos(below(3)), start);
    switch (below(5)) {
      case 0: builder.kernel("k", start, end); break;
      case 1: builder.copy(CopyKind::h2d, 1, start, end); break;
      case 2: builder.memset(1, start, end); break;
      case 3: builder.graph_run(start, end); break;
      default: builder.range("r", start, end + Nanos(below(8)));
    }
  }
  return builder.build();
}

Gaps gaps_by_definition(const TraceView& view, DeviceId device, const IntervalSet& idle) {
  std::vector<const Operation*> work;
  for_each_operation(view, [&](const Operation* one) { work.push_back(one); });
  std::erase_if(work, [&](const Operation* one) { return one->device != device; });
  const auto start = [](const Operation* one) { return one->time.start; };
  std::ranges::stable_sort(work, {}, start);
  Gaps gaps;
  for (const Interval& gap : idle.parts()) {
    const auto next = std::ranges::lower_bound(work, gap.end, {}, start);
    gaps.emplace_back(gap, next == work.end() ? work.back() : *next);
  }
  return gaps;
}

void expect_gaps_of_device_times(const TraceView& view) {
  std::map<DeviceId, Gaps> gaps;
  for_each_gap(view, [&](const Interval& gap, const GapEnd& next) {
    gaps[next.operation->device].emplace_back(gap, next.operation);
  });
  const auto& loads = view.loads();
  const auto times = device_times(view);
  ASSERT_EQ(loads.size(), times.size());
  for (const auto& [device, time] : times) {
    const IntervalSet idle = time.idle;
    EXPECT_EQ(loads.at(device).busy, time.busy.length());
    EXPECT_EQ(loads.at(device).span, time.span.length());
    EXPECT_EQ(loads.at(device).idle, idle.length());
    EXPECT_EQ(gaps[device], gaps_by_definition(view, device, idle));
  }
}

TEST(Gaps, AreTheSpanWithoutTheBusyTimeEachWithTheWorkThatFollows) {
  for (unsigned seed = 0; seed < 2000 && !HasFailure(); ++seed) {
    const Trace trace = crowded_trace(seed);
    for (const char* window : {"all", "nvtx:r"}) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", window " << window);
      if (const std::optional<TraceView> view = select_window(trace, parse_window(window))) {
        expect_gaps_of_device_times(*view);
      }
    }
  }
}

}  // namespace
}  // namespace perfgate::test
