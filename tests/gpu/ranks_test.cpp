#include "tests/gpu/gpu_test.hpp"

namespace perfgate::test {
namespace {

using GpuRanks = TorchTest;

TEST_F(GpuRanks, BothRanksOfTorchrunAreTracedAndTheStragglerIsNamed) {
  box.write("s.toml", R"([[workload]]
name = "ddp"
command = "python3 -m torch.distributed.run --master-addr 127.0.0.1 --nproc-per-node 2 $SOURCE/tests/gpu/programs/two_ranks.py"
env.STRAGGLER = "1"
window = "steps"
runs = 1
budgets.kernel_count.min = 1)");
  ASSERT_EQ(show("perfgate run s.toml"), 0);
  const nlohmann::json ranks = box.workload()["ranks"];
  ASSERT_EQ(ranks.size(), 2U);
  for (const int rank : {0, 1}) {
    EXPECT_EQ(ranks[rank]["rank"], rank);
    EXPECT_GT(ranks[rank]["current"]["kernel_time"], 0);
    EXPECT_EQ(ranks[rank]["slowest"], rank == 1);
  }
}

TEST_F(GpuRanks, TheWaitForAStragglerIsToldFromMovingData) {
  box.write("s.toml", R"([[workload]]
name = "ddp"
command = "python3 -m torch.distributed.run --master-addr 127.0.0.1 --nproc-per-node 2 $SOURCE/tests/gpu/programs/two_ranks.py"
env = { STRAGGLER = "1", BACKEND = "nccl" }
window = "steps"
runs = 1
slowest_rank.nccl_wait_time.min = "50 ms")");
  ASSERT_EQ(show("perfgate run s.toml"), 0);
  const nlohmann::json ranks = box.workload()["ranks"];
  ASSERT_EQ(ranks.size(), 2U);
  EXPECT_GT(ranks[0]["current"]["nccl_wait_time"], ranks[1]["current"]["nccl_wait_time"]);
  EXPECT_THAT(ranks[1].value("doing", ""), testing::HasSubstr("waiting for data"));
}

}  // namespace
}  // namespace perfgate::test
