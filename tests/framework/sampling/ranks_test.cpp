#include "framework/sampling/ranks.hpp"

#include <gmock/gmock.h>

#include "framework/sampling/joined_ranks.hpp"
#include "framework/sampling/rank_summary.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/sampling/slowest_ranks.hpp"
#include "tests/support/simulated_job.hpp"

namespace perfgate::test::jobs {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

double ns(Nanos time) {
  return static_cast<double>(time.count());
}

/// Each rank is summarised by itself, as on a node.
std::vector<RankSummary> summaries_of(const SimulatedJob& job) {
  std::vector<RankSummary> ranks;
  for (const Trace& trace : job.traces()) {
    ranks.push_back(summarise_ranks(select_times(trace, std::nullopt)).at(0));
  }
  return ranks;
}

Sample sample_of(const std::vector<RankSummary>& ranks) {
  Sample sample;
  sample_ranks(sample, ranks);
  return sample;
}

Measurement measured(const SimulatedJob& job) {
  Measurement run;
  run.add(sample_of(summaries_of(job)));
  return run;
}

double figure(const Measurement& run, int rank, const char* quantity) {
  return run.find(subject_of(Seat{rank}))->figures.at(quantity).samples.at(0);
}

std::string slowest_in(const Measurement& run) {
  return find_slowest_ranks(run).value_or(SlowestRanks{}).who;
}

/// Within `tolerance` of each rank's time in collectives.
void expect_true_split(const SimulatedJob& job, double tolerance) {
  const Measurement run = measured(job);
  for (const int rank : job.everyone()) {
    const double error = tolerance * ns(job.waited(rank) + job.moved(rank));
    EXPECT_NEAR(figure(run, rank, "nccl_wait_time"), ns(job.waited(rank)), error) << rank;
    EXPECT_NEAR(figure(run, rank, "nccl_transfer_time"), ns(job.moved(rank)), error) << rank;
  }
}

/// Two stages of two replicas of two shards. The stages exchange gradients of different sizes.
SimulatedJob mesh(double jitter, unsigned seed, int slow) {
  SimulatedJob job(8, jitter, seed);
  for (int step = 0; step < 8; ++step) {
    for (const int stage : {0, 4}) {
      for (int layer = 0; layer < 4; ++layer) {
        job.compute(SimulatedJob::group(stage, 4), 2ms);
        if (slow >= stage && slow < stage + 4) {
          job.compute({slow}, 2ms);
        }
        job.meet({stage, stage + 1}, 300us);
        job.meet({stage + 2, stage + 3}, 300us);
      }
      for (int rank = 0; stage == 0 && rank < 4; ++rank) {
        job.meet({rank, rank + 4}, 500us, "SendRecv");
      }
    }
    for (const int rank : {0, 1, 4, 5}) {
      job.meet({rank, rank + 2}, rank < 4 ? 6ms : 2ms, "ReduceScatter");
    }
    job.meet(job.everyone(), 50us, "AllGather");
  }
  return job;
}

TEST(Ranks, OfALoopThatRepeatsExactlyAreNotPairedSomeStepsApart) {
  constexpr int count = 600;
  std::minstd_rand random;
  std::vector<RankSummary> ranks;
  for (int rank = 0; rank < 16; ++rank) {
    const Nanos length = rank == 11 ? 200us : 500us;
    RankSummary& summary = ranks.emplace_back(
        RankSummary{.seat = {rank}, .kinds = {{"AllReduce", count, count * length}}});
    for (int step = 0; step < count; ++step) {
      const Nanos end = rank * 1h + step * 1ms + Nanos(random() % 3000);
      summary.collectives.push_back({0, {end - length, end}});
    }
  }
  Measurement run;
  run.add(sample_of(ranks));
  for (int rank = 0; rank < 16; ++rank) {
    EXPECT_EQ(figure(run, rank, "nccl_transfer_time"), ns(count * 200us)) << rank;
  }
}

TEST(NcclSplit, IsExactWhateverTheClocksSay) {
  SimulatedJob job(4);
  expect_true_split(job.train(5, {2}, 30ms), 0);
  const Measurement run = measured(job);
  EXPECT_EQ(typical_of(run, "nccl_wait_time"), 3 * 5 * 30e6);
  EXPECT_EQ(typical_of(run, "nccl_transfer_time"), 4 * 5 * 3e6);
  EXPECT_EQ(typical_of(run, "nccl_wait_time", {Scope::Kind::slowest_rank}), 5 * 30e6);
}

TEST(NcclSplit, FollowsClocksThatDriftFurtherThanACollectiveLasts) {
  SimulatedJob job(2, 0.05);
  for (int step = 0; step < 60; ++step) {
    job.compute(job.everyone(), 1s);
    job.meet(job.everyone(), 30us);
  }
  expect_true_split(job, 0.001);
}

TEST(NcclSplit, KeepsTheGroupsOfAMeshApart) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    expect_true_split(mesh(0.03, seed, static_cast<int>(seed)), 0.01);
  }
}

TEST(NcclSplit, PairsTheRightStepsOfWindowsThatWereCutDifferently) {
  SimulatedJob job(2, 0.05);
  job.train(10).load_data({1}, 70ms);
  job.train(10);
  std::vector<SimulatedJob::Event>& first = job.events(0);
  first.erase(first.begin(), first.begin() + 12);
  job.events(1).resize(job.events(1).size() - 12);
  expect_true_split(job, 0.01);
  EXPECT_THAT(find_series(measured(job), "nccl_wait_time")->remark, HasSubstr("extrapolated"));
}

TEST(NcclSplit, LeavesOutACollectiveThatTheOtherRankLost) {
  SimulatedJob job(2);
  job.train(10, {1}, 5ms);
  job.events(1).erase(job.events(1).begin() + 25);
  const Measurement run = measured(job);
  EXPECT_EQ(figure(run, 0, k_unmatched), 7e6);
  EXPECT_EQ(figure(run, 0, "nccl_wait_time"), 9 * 5e6);
}

TEST(NcclSplit, IsUnmeasuredBetweenRanksOfDifferentJobs) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SimulatedJob job(2, 0.5, seed);
    for (int step = 0; step < 30; ++step) {
      job.compute(job.everyone(), 10ms);
      job.meet({0}, 1ms);
      job.meet({1}, 3ms);
    }
    const Measurement run = measured(job);
    EXPECT_THAT(find_series(run, "nccl_wait_time")->missing, HasSubstr("has no counterpart"));
    EXPECT_FALSE(has_samples(run, "nccl_transfer_time", {Scope::Kind::slowest_rank}));
    EXPECT_EQ(slowest_in(run), "");
  }
}

TEST(NcclSplit, IsUnmeasuredWithoutCollectives) {
  SimulatedJob job(2);
  job.compute(job.everyone(), 1ms);
  EXPECT_THAT(find_series(measured(job), "nccl_wait_time")->missing, HasSubstr("NCCL kernels"));
}

TEST(RankSummary, HasABoundAndStillCountsALateWait) {
  SimulatedJob job(2);
  job.train(2100).train(1, {1}, 9s);
  for (int kernel = 0; kernel < 100; ++kernel) {
    job.compute(job.everyone(), 1ms, "kernel_" + std::to_string(kernel));
  }
  const std::vector<RankSummary> ranks = summaries_of(job);
  EXPECT_EQ(ranks[0].collectives.size(), RankSummary::k_most_collectives);
  EXPECT_LE(ranks[0].doings.size(), RankSummary::k_most_doings);
  EXPECT_EQ(sample_of(ranks).subjects[{subjects::k_workload}].figures["nccl_wait_time"].value, 9e9);
}

TEST(RankSummary, SeatsThatClashAreAllKept) {
  const Sample sample = sample_of(
      {{.host = "b", .figures = {{"wall_time", 2}}}, {.host = "a", .figures = {{"wall_time", 1}}}});
  EXPECT_EQ(sample.subjects.at(subject_of(Seat{{}, 0})).facts.at(k_host), "a");
  EXPECT_EQ(sample.subjects.at(subject_of(Seat{{}, 1})).facts.at(k_host), "b");
}

TEST(Stragglers, AreNamedWithTheirHostAndWhatTheyDid) {
  EXPECT_THAT(notes_on_ranks(measured(SimulatedJob(16).train(5, {11}, 4ms))),
              ElementsAre("The slowest is rank 11 on node-1: the others wait for 20.0 ms. It "
                          "spends 20.0 ms more than they do waiting for data."));
}

TEST(Stragglers, MayBeHalfOfTheJob) {
  const Measurement run = measured(SimulatedJob(16, 0.01).train(8, SimulatedJob::group(8, 8), 4ms));
  EXPECT_THAT(notes_on_ranks(run), ElementsAre(HasSubstr("The slowest are ranks 8-15 on node-1:")));
}

TEST(Stragglers, AreNotThePeersThatPassTheDelayOn) {
  for (int slow = 0; slow < 8; ++slow) {
    const SlowestRanks slowest = find_slowest_ranks(measured(mesh(0.03, 1, slow))).value();
    EXPECT_EQ(slowest.who, to_string(Seat{slow}));
    EXPECT_THAT(slowest.doing, HasSubstr("running kernels, mostly in 'gemm'"));
  }
}

TEST(Stragglers, AreNotNamedOnJitter) {
  int named = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const SimulatedJob job = SimulatedJob(seed % 2 == 0 ? 2 : 8, 0.1, seed).train(5);
    named += slowest_in(measured(job)).empty() ? 0 : 1;
  }
  EXPECT_LE(named, 1);
}

TEST(Stragglers, AreNotRanksWhoseWindowIsShorter) {
  SimulatedJob job(4, 0.05);
  job.train(20).events(2).resize(job.events(2).size() / 2);
  EXPECT_EQ(slowest_in(measured(job)), "");
}

TEST(Stragglers, ShowAcrossRunsWhenOneRunIsTooLittleToTell) {
  Measurement all;
  for (int run = 0; run < 4; ++run) {
    EXPECT_EQ(slowest_in(all), run < 3 ? "" : "rank 0");
    all.add(sample_of(summaries_of(SimulatedJob(2).train(19).train(1, {0}, 20ms + run * 100us))));
  }
}

TEST(Stragglers, DoNotComeOfManyRunsOfJitter) {
  Measurement all;
  for (unsigned run = 0; run < 20; ++run) {
    all.add(sample_of(summaries_of(SimulatedJob(16, 0.3, run).train(3))));
  }
  EXPECT_EQ(slowest_in(all), "");
}

TEST(JoinedRanks, ShareOneClockAndGiveWhatTheirSummariesDo) {
  SimulatedJob job(3);
  job.train(5, {1}, 10ms).events(2).erase(job.events(2).begin());
  const Trace whole = join_ranks(job.traces());
  Measurement run;
  add_window(run, select_times(whole, std::nullopt));
  EXPECT_EQ(whole.work.places.size(), 3U);
  EXPECT_EQ(typical_of(run, "wall_time"), 5 * 30e6);
  EXPECT_EQ(notes_on_ranks(run), notes_on_ranks(measured(job)));
  EXPECT_EQ(typical_of(run, "nccl_wait_time"), 2 * 5 * 10e6);
}

TEST(RanksText, FoldsStretchesAndStops) {
  EXPECT_EQ(ranks_text(std::vector{3}), "rank 3");
  EXPECT_EQ(ranks_text(std::vector{0, 1, 2, 7}), "ranks 0-2, 7");
  EXPECT_EQ(ranks_text(SimulatedJob::group(0, 100, 2)), "ranks 0, 2, 4, 6, 8, 10 and 94 more");
}

}  // namespace
}  // namespace perfgate::test::jobs
