// Jobs of several ranks, from one PyTorch trace a rank and from real recordings.

#include <fmt/format.h>

#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulated_job.hpp"

namespace perfgate::test::rank_files {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

class RankFiles : public testing::Test {
 protected:
  void write(const std::string& folder, const SimulatedJob& job) const {
    for (const int rank : job.everyone()) {
      box.write(fmt::format("{}/rank{}.json", folder, rank), job.pytorch_json(rank));
    }
  }

  /// Three runs of four ranks, in which rank 2 waits `stall` longer for each batch.
  void write_runs(const std::string& folder, Nanos stall = {}) const {
    for (const unsigned run : {1, 2, 3}) {
      write(fmt::format("{}/{}", folder, run), SimulatedJob(4, 0.002, run).train(5, {2}, stall));
    }
  }

  json output_of(const std::string& arguments, int code = 0) const {
    const Outcome outcome = box.sh("perfgate " + arguments + " --format json");
    EXPECT_THAT(outcome, Exits(code));
    return json::parse(outcome.out);
  }

  Sandbox box;
};

TEST_F(RankFiles, AreOneRunAndItsStragglerIsTheFirstFinding) {
  write_runs("a");
  write_runs("b", 10ms);
  const json workload = output_of("diff 'a/*/*' 'b/*/*'", 1)["workloads"][0];
  EXPECT_EQ(workload["runs"], 3);
  EXPECT_EQ(workload["ranks"][2]["slowest"], true);
  EXPECT_EQ(workload["findings"][0]["headline"], "The job is held up by rank 2.");
  EXPECT_THAT(workload["findings"][0]["summary"], HasSubstr("more than they do waiting for data"));
  // One that was there before explains no change.
  write_runs("a", 10ms);
  EXPECT_THAT(output_of("diff 'a/*/*' 'b/*/*'")["workloads"][0]["findings"], IsEmpty());
}

TEST_F(RankFiles, ABudgetOnTheSlowestRankSeesWhatTheSumHides) {
  box.write("s.toml", R"([[workload]]
name = "w"
traces = "t/*/*.json"
budgets.compute_time.max_increase = "5%"
slowest_rank.compute_time.max_increase = "5%")");
  write_runs("t");
  ASSERT_THAT(box.sh("perfgate bless s.toml"), Exits(0));
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(0));
  for (const unsigned run : {1, 2, 3}) {
    SimulatedJob job(4, 0.002, run);
    job.compute({1}, 8ms);
    write(fmt::format("t/{}", run), job.train(5));
  }
  EXPECT_THAT(box.sh("perfgate run s.toml"), Exits(1));
  EXPECT_EQ(box.check("compute_time")["verdict"], "passed");
  EXPECT_EQ(box.check("compute_time", "slowest_rank")["verdict"], "regressed");
}

TEST_F(RankFiles, AMissingRankIsNamedAndNeverPasses) {
  write_runs("a");
  write_runs("b");
  const auto expect = [&](const std::string& change, int code, const std::string& words) {
    const Outcome outcome = box.sh(change + " && perfgate diff 'a/*/*' 'b/*/*' 2>&1");
    EXPECT_THAT(outcome, Exits(code));
    EXPECT_THAT(box.sh("perfgate diff 'a/*/*' 'b/*/*' --format json 2>&1").out, HasSubstr(words));
  };
  expect("rm b/2/rank1.json", 2, "a run lacks rank 1");
  expect("rm b/*/rank1.json", 3, "there is no trace of rank 1, in a job of 4");
  expect("rm b/*/rank[23].json", 4, "this side lacks ranks 1-3, and the baseline lacks no rank");
}

TEST_F(RankFiles, OfOneRankAreRepeatedRuns) {
  write_runs("a");
  EXPECT_EQ(output_of("diff 'a/*/rank0.json' 'a/*/rank1.json'")["workloads"][0]["runs"], 3);
  EXPECT_THAT(box.sh("perfgate stats 'a/*/*'").err, HasSubstr("these files are 3 runs"));
}

TEST_F(RankFiles, OfAnotherJobOrDamagedAreRefusedByName) {
  write("a", SimulatedJob(2).train(1));
  box.write("a/stray.json", SimulatedJob(4).train(1).pytorch_json(3));
  EXPECT_THAT(box.sh("perfgate stats a/*").err, HasSubstr("a/stray.json: this is from a job of 4"));
  box.write("a/stray.json", "");
  EXPECT_THAT(box.sh("perfgate stats a/*").err, HasSubstr("a/stray.json: the file is empty"));
}

TEST_F(RankFiles, FromTensorBoardsHandlerGiveHostsAndTheOrderOfRuns) {
  for (const int run : {1, 2, 3}) {
    const SimulatedJob job = SimulatedJob(2, 0.3, run).train(6, {1}, 30ms);
    for (const int rank : {0, 1}) {
      box.write(fmt::format("t/gpu{}.lab_{}.179085702600000000{}.pt.trace.json", rank,
                            rank == 0 ? 500 + run : 500 - run, run),
                job.pytorch_json(rank));
    }
  }
  const json ranks = output_of("diff 't/*' 't/*' --window all", 0)["workloads"][0]["ranks"];
  EXPECT_EQ(ranks[1]["host"], "gpu1.lab");
  EXPECT_EQ(ranks[0]["current"]["nccl_unmatched_ns"], 0);
  EXPECT_NEAR(ranks[0]["current"]["nccl_transfer_time"].get<double>(), 18e6, 0.1e6);
}

TEST_F(RankFiles, KeepProcessGroupsApartByNameWhereTimesCannot) {
  SimulatedJob job(4);
  for (int step = 0; step < 5; ++step) {
    job.compute({0, 1}, 1ms);
    job.compute({2, 3}, 7ms);
    job.meet({0, 1}, 8ms);
    job.meet({2, 3}, 2ms);
  }
  write("a", job);
  const json metrics = output_of("stats a/*")["metrics"];
  EXPECT_EQ(metrics["nccl_wait_time"], 0);
  EXPECT_EQ(metrics["nccl_transfer_time"], 5 * 20e6);
}

TEST_F(RankFiles, ARecordedStragglerIsNamedAndNobodyInAnEvenJob) {
  const auto notes_on = [&](const char* file) {
    return box.sh(fmt::format("perfgate stats '{}' --window steps --report ranks",
                              source_file("tests/fixtures/ranks").append(file).string()));
  };
  EXPECT_THAT(
      notes_on("even.trace").out,
      AllOf(HasSubstr("nccl_wait_time"), Not(HasSubstr("slowest")), Not(HasSubstr("unmeasured"))));
  EXPECT_THAT(notes_on("straggler.trace").out,
              AllOf(HasSubstr("The slowest is rank 1:"), HasSubstr("waiting for data")));
}

/// The ends and lengths of a file's NCCL kernels, in microseconds.
std::vector<std::pair<double, double>> nccl_kernels(const json& trace) {
  std::vector<std::pair<double, double>> kernels;
  for (const json& event : trace["traceEvents"]) {
    if (event.value("cat", "") == "kernel" && event.value("name", "").starts_with("nccl")) {
      kernels.emplace_back(event["ts"].get<double>() + event["dur"].get<double>(), event["dur"]);
    }
  }
  return kernels;
}

// The publisher kept a random half of each rank's kernels, so the Nth of one is not the other's.
// But both ran on one host, and so the check can go by the clock, as perfgate must not.
TEST_F(RankFiles, TheCorpusSplitIsThatOfItsRawEventsWhateverTheClocksSay) {
  std::vector<json> files;
  for (const int rank : {0, 1}) {
    const auto path = corpus_file(fmt::format("kineto/hta-sampled-rank{}.json.gz", rank));
    if (!path) {
      GTEST_SKIP() << "the corpus is absent; PERFGATE_CORPUS names its folder";
    }
    files.push_back(json::parse(box.sh(fmt::format("gzip -dc '{}'", path->string())).out));
  }
  std::vector<std::map<std::string, double>> expected(2);
  for (const int rank : {0, 1}) {
    const auto others = nccl_kernels(files[1 - rank]);
    for (const auto& [end, length] : nccl_kernels(files[rank])) {
      const auto other = std::ranges::find_if(
          others, [own = end](const auto& one) { return std::abs(one.first - own) < 1000; });
      const double moving = other == others.end() ? 0 : std::min(length, other->second);
      expected[rank]["nccl_transfer_time"] += 1000 * moving;
      expected[rank][moving > 0 ? "nccl_wait_time" : "nccl_unmatched_ns"] +=
          1000 * (length - moving);
    }
  }
  for (const std::int64_t skew : {0LL, 31'000LL, -7'200'000'000LL}) {
    for (json& event : files[1]["traceEvents"]) {
      event["ts"] = event["ts"].get<std::int64_t>() + skew;
    }
    box.write("0.json", files[0].dump());
    box.write("1.json", files[1].dump());
    const json ranks = output_of("stats '*.json' --report ranks")["ranks"];
    for (const int rank : {0, 1}) {
      ASSERT_EQ(expected[rank].size(), 3U);
      for (const auto& [part, time] : expected[rank]) {
        EXPECT_EQ(ranks[rank][part], time) << part << " of rank " << rank;
      }
    }
  }
}

}  // namespace
}  // namespace perfgate::test::rank_files
