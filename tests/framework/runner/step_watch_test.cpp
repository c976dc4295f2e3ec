#include "framework/runner/sources/step_watch.hpp"

#include <gtest/gtest.h>

#include "framework/system/atomic_file.hpp"
#include "tests/framework/formats/spool_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Edge = wire::Range::Edge;

/// Whether five steps are measured of twenty that have just been taken, if a copy in the one with
/// that number has no record.
bool is_done_despite_silent_copy(std::uint32_t silent_step) {
  SpoolBuilder spool(7);
  wire::Time time = Nanos(std::chrono::system_clock::now().time_since_epoch() - 200ms).count();
  for (std::uint32_t step = 0; step < 20; ++step, time += Nanos(10ms).count()) {
    spool.edge(Edge::push, time, "ProfilerStep#" + std::to_string(step));
    if (step == silent_step) {
      spool.call("cuMemcpyAsync", time + 10, 2 * step + 1);
    }
    spool.call("cuLaunchKernel", time + 20, 2 * step + 2);
    spool.kernel({time + 30, time + 40, 0, 7, 2 * step + 2}).edge(Edge::pop, time + 50);
  }
  const TemporaryFolder folder;
  write_file(folder.path() / (std::string("1") + wire::k_spool_extension), spool.bytes());
  Window window = parse_window("steps:skip=2");
  window.max_steps = 5;
  return StepWatch(folder.path(), {window}).look();
}

TEST(StepWatch, WaitsForASilentCopyOnlyInTheWindow) {
  EXPECT_TRUE(is_done_despite_silent_copy(0));
  EXPECT_FALSE(is_done_despite_silent_copy(4));
  EXPECT_TRUE(is_done_despite_silent_copy(15));
}

}  // namespace
}  // namespace perfgate::test
