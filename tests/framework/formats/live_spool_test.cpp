#include <gmock/gmock.h>

#include "framework/formats/spool/spool.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/framework/formats/spool_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Edge = wire::Range::Edge;

Snapshot snapshot_of(const SpoolBuilder& spool, Nanos now, Nanos since = {}) {
  const TemporaryFolder folder;
  write_file(folder.path() / (std::string("1") + wire::k_spool_extension), spool.bytes());
  return read_live_spool(folder.path(), now, since);
}

TEST(LiveSpool, EndsAtTheFirstLaunchWhoseKernelHasNotCome) {
  SpoolBuilder spool(7);
  spool.call("cuLaunchKernel", 100, 1)
      .call("cuLaunchKernel", 200, 2)
      .call("cuLaunchKernel", 300, 3);
  spool.kernel({110, 120, 0, 7, 1}).kernel({310, 320, 0, 7, 3});
  spool.edge(Edge::mark, 150, "early").edge(Edge::mark, 250, "late");
  const Snapshot snapshot = snapshot_of(spool, 1min);
  EXPECT_EQ(snapshot.whole_until, 200ns);
  EXPECT_EQ(snapshot.trace.kernels.size(), 1);
  EXPECT_EQ(snapshot.trace.spans.size(), 1);
  EXPECT_THAT(snapshot.trace.losses, testing::IsEmpty());
}

TEST(LiveSpool, WaitsForMoreNodesOfTheLastGraph) {
  SpoolBuilder spool(7);
  spool.call("cuGraphLaunch", 100, 1).call("cuGraphLaunch", 200, 2);
  spool.kernel({110, 120, 0, 7, 1, 5}).kernel({210, 220, 0, 7, 2, 5});
  EXPECT_EQ(snapshot_of(spool, 1s).whole_until, 200ns);
}

TEST(LiveSpool, TakesACopyToBeEmptyOnlyAfterAWhile) {
  SpoolBuilder spool(7);
  spool.call("cuMemcpyAsync", 100, 1).call("cuLaunchKernel", 200, 2).kernel({210, 220, 0, 7, 2});
  EXPECT_EQ(snapshot_of(spool, 1s).whole_until, 100ns);
  EXPECT_EQ(snapshot_of(spool, 1min).whole_until, 1min);
}

TEST(LiveSpool, WaitsForNoCopyFromBeforeWhatIsWantedButForEveryLaunch) {
  SpoolBuilder spool(7);
  spool.call("cuMemcpyAsync", 100, 1).call("cuLaunchKernel", 200, 2);
  EXPECT_EQ(snapshot_of(spool, 1s, 100ns).whole_until, 100ns);
  EXPECT_EQ(snapshot_of(spool, 1s, 300ns).whole_until, 200ns);
}

TEST(LiveSpool, StillReconcilesAProcessThatHasEnded) {
  EXPECT_EQ(
      snapshot_of(SpoolBuilder(7).call("cuLaunchKernel", 100, 1).flushed(), 1s).trace.losses.size(),
      1);
}

}  // namespace
}  // namespace perfgate::test
