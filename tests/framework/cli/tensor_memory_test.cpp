#include "framework/metrics/metric.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/framework/cli/real_python.hpp"

namespace perfgate::test {
namespace {

class TensorMemory : public RealPython {
 protected:
  TensorMemory() : RealPython("jax") {}

  Nanos time_of(std::string_view mark) const {
    return std::ranges::find(trace.spans, mark,
                             [&](const Span& span) -> auto& { return trace.names[span.name]; })
        ->time.start;
  }

  double peak_during(Interval time) const {
    const ProcessId process = trace.tensor_levels.at(0).process;
    const TraceView view = select_times(trace, OpenTimes{{process, IntervalSet({time})}});
    return find_metric("peak_tensor_memory")->measure(view).value();
  }
};

TEST_F(TensorMemory, ComesFromPyTorchsAllocatorWhoseProfilerStillHearsOfIt) {
  EXPECT_EQ(profile_script("torch_memory.py"), "4000\n");
  ASSERT_EQ(trace.tensor_levels.size(), 2);
  EXPECT_EQ(trace.tensor_levels[0].bytes, std::uint64_t{5} << 30U);
  EXPECT_EQ(trace.tensor_levels[1].bytes, 1000);
  EXPECT_EQ(trace.tensor_levels[1].device, 2);
}

TEST_F(TensorMemory, OfJaxIsTheLiveArraysAndWhatACallNeedsBesideThem) {
  constexpr double array = 1 << 20;
  constexpr double constants = 100;
  const double temporary = std::stod(profile_script("jax_memory.py"));
  ASSERT_GE(temporary, array);
  EXPECT_GE(peak_during({Nanos::min(), time_of("jit")}), 128 * array);
  EXPECT_NEAR(peak_during({time_of("jit"), time_of("ahead of time")}), 4 * array + temporary,
              constants);
  EXPECT_GE(peak_during({time_of("ahead of time"), Nanos::max()}), 8 * array);
}

}  // namespace
}  // namespace perfgate::test
