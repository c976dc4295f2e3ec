#include "framework/runner/nodes/join.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "framework/runner/nodes/figure_join.hpp"
#include "framework/runner/nodes/launchers.hpp"
#include "framework/runner/nodes/lease.hpp"
#include "framework/runner/nodes/roll_call.hpp"
#include "framework/runner/nodes/summary.hpp"
#include "framework/sampling/sampler.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// Ranks in step on a GPU each, whose work differs. Rank 0 alone has a range and a kernel "log".
void add_rank(TraceBuilder& builder, int rank, Nanos clock) {
  std::minstd_rand random(rank + 1);
  builder.process(100 + rank).thread(100 + rank).device(rank).rank(rank);
  builder.memory(1000L * (rank + 1), clock).tensors(500UL * (3 - rank), clock);
  for (int step = 0; step < 120; ++step) {
    const Nanos start = clock + step * 1ms;
    const Nanos busy = 100us + random() % 400 * 1us;
    builder.range(fmt::format("ProfilerStep#{}", step), start, start + 1ms)
        .range("forward", start + 1us, start + busy)
        .launch("gemm", start + 2us, start + 10us, start + busy)
        .launch("ncclDevKernel_AllReduce_Sum_f32_RING_LL", start + busy + 1us, start + busy + 5us,
                start + 900us)
        .call("cudaMemcpyAsync", start + 905us, start + 906us)
        .copy(CopyKind::d2h, 64 * (rank + 1), start + 910us, start + 920us)
        .call("cudaStreamSynchronize", start + 907us, start + 921us);
    if (rank == 0) {
      builder.range("log", start + 930us, start + 960us)
          .launch("log", start + 931us, start + 940us, start + 950us);
    }
  }
}

Trace trace_of_ranks(std::initializer_list<int> ranks, Nanos clock) {
  TraceBuilder builder;
  for (const int rank : ranks) {
    add_rank(builder, rank, clock);
  }
  Trace trace = builder.build();
  trace.devices.clear();
  for (const DeviceId rank : ranks) {
    trace.devices.push_back({rank, "Example GPU", fmt::format("GPU-{}", rank)});
  }
  return trace;
}

class Join : public testing::Test {
 protected:
  Join() {
    order.workload.window = parse_window("steps");
    for (const char* scope :
         {"kernel:gemm", "kernel:log", "kernel:none", "range:forward", "range:log"}) {
      order.workload.budgets.push_back({"kernel_time", *parse_scope(scope)});
    }
    order.workload.budgets.push_back(
        {.metric = "wall_time_p90", .scope = {Scope::Kind::range, "for*"}, .each = true});
  }

  Joined join(const std::vector<Trace>& traces) const {
    std::vector<Attendee> attendees;
    for (const Trace& trace : traces) {
      const std::string node = fmt::format("n{}", attendees.size());
      RunFolder::put(folder.path() / node, pack(summarise_part(order, trace)));
      attendees.push_back({{order.run, node}, folder.path() / node, true, true});
    }
    return join_parts(order.run, attendees);
  }

  Order order{.run = "1"};
  TemporaryFolder folder;
};

TEST_F(Join, GivesTheFiguresOfOneTraceWhateverTheClocks) {
  const Trace whole = trace_of_ranks({0, 1, 2}, 1h);
  const Sample local = Sampler(order.workload, {}).sample(RunKind::traced, whole);
  Sample joined = join({trace_of_ranks({0}, 5h), trace_of_ranks({1, 2}, 2h)}).sample;
  std::erase_if(joined.subjects, [](const auto& one) { return one.first.kind == "parts"; });
  ASSERT_EQ(joined.subjects.size(), local.subjects.size());
  int compared = 0;
  for (const auto& [subject, entry] : local.subjects) {
    for (const auto& [name, figure] : entry.figures) {
      // These look at one process's range in the others, which takes one clock.
      if (subject.kind == subjects::k_close ||
          (subject.kind == subjects::k_ranges &&
           (name == "wall_time" || name == "gpu_idle_fraction" || name == "peak_gpu_memory"))) {
        continue;
      }
      SCOPED_TRACE(fmt::format("{} of {} {} {}", name, subject.kind, subject.name, subject.range));
      const Figure& other = joined.subjects[subject].figures[name];
      ASSERT_EQ(other.value.has_value(), figure.value.has_value());
      EXPECT_NEAR(other.value.value_or(0), figure.value.value_or(0),
                  1e-9 * figure.value.value_or(0));
      compared += figure.value ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 100);
}

TEST_F(Join, HasNoValueWhereOnePartWasBlind) {
  Trace blind = trace_of_ranks({1}, 0s);
  blind.blind_spots.push_back({Activity::copies, "some copies were not seen"});
  Sample joined = join({trace_of_ranks({0}, 0s), blind}).sample;
  const Figure& bytes = joined.subjects[subject_of(Scope{})].figures["memcpy_bytes"];
  EXPECT_EQ(bytes.value, std::nullopt);
  EXPECT_EQ(bytes.missing, "some copies were not seen");
}

TEST_F(Join, AddsTheMemoryOfPartsThatShareAGpu) {
  Sample joined =
      join({trace_of_ranks({1}, 0s), trace_of_ranks({1}, 0s), trace_of_ranks({2}, 0s)}).sample;
  EXPECT_EQ(joined.subjects[subject_of(Scope{})].figures["peak_gpu_memory"].value, 4000);
}

TEST_F(Join, NamesEveryModelOfGpu) {
  Trace other = trace_of_ranks({1}, 0s);
  other.environment.gpu = "Another GPU";
  EXPECT_EQ(join({trace_of_ranks({0}, 0s), other}).provenance.gpu, "another-gpu-example-gpu");
}

TEST_F(Join, NeedsTheWindowInSomePartOnly) {
  order.workload.window = parse_window("nvtx:log");
  EXPECT_EQ(join({trace_of_ranks({0}, 0s), trace_of_ranks({1}, 0s)}).measured, 1U);
  EXPECT_THAT([&] { join({trace_of_ranks({1}, 0s), trace_of_ranks({2}, 0s)}); },
              testing::ThrowsMessage<InvalidRun>(testing::StartsWith("on n0 and n1, ")));
}

TEST(FigureJoin, GivesTheWallTimeOfTheLongestChainOfParts) {
  const auto wall_time_of = [](std::initializer_list<std::pair<Tenure, double>> parts) {
    FigureJoin figures;
    for (const auto& [tenure, time] : parts) {
      Part part{.tenure = tenure};
      part.sample.add(subject_of(Scope{}), "wall_time", time);
      figures.add(std::move(part));
    }
    return std::move(figures).finish().subjects[subject_of(Scope{})].figures["wall_time"].value;
  };
  // Two in a row beside a third, which ends between them, and then after both.
  EXPECT_EQ(wall_time_of({{{0, 0}, 9}, {{1, 2}, 10}, {{0, 1}, 10}}), 19);
  EXPECT_EQ(wall_time_of({{{0, 0}, 1}, {{1, 1}, 6}, {{0, 2}, 15}}), 15);
  // Two together, and then two more.
  EXPECT_EQ(wall_time_of({{{2, 2}, 1}, {{2, 3}, 2}, {{0, 0}, 4}, {{0, 1}, 5}}), 7);
}

TEST(Resampling, KeepsTheSpreadAndTheLongest) {
  const std::vector<Nanos> lengths{1ns, 2ns, 3ns, 4ns, 5ns, 60ns};
  EXPECT_EQ(resampled(lengths, 6), lengths);
  EXPECT_THAT(resampled(lengths, 2), testing::ElementsAre(3ns, 60ns));
  EXPECT_THAT(resampled({3ns, 60ns}, 4), testing::ElementsAre(3ns, 3ns, 60ns, 60ns));
}

TEST(Packing, RefusesAMessageThatIsCutOrChangedAnywhere) {
  const std::string whole = pack(Arrival{"run", "node", Numbering{"call", 1, 2}});
  EXPECT_EQ(unpack<Arrival>(whole).label(), "node (task 1)");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    // A frame has a few bits that mean nothing.
    error_of([&] { EXPECT_EQ(pack(unpack<Arrival>(changed)), whole) << at; });
    EXPECT_NE(error_of([&] { unpack<Arrival>(whole.substr(0, at)); }), "no error") << at;
  }
}

TEST(RollCall, NamesFewOfMany) {
  const std::vector<Arrival> arrivals{{.node = "a", .task = Numbering{"", 1, 1024}}};
  EXPECT_EQ(find_absent(arrivals).value().cause,
            "no part came from tasks 0, 2, 3 and 1020 more of the 1024; parts came from a");
}

TEST(Launchers, NumberAPartByTheInnermost) {
  Variables variables{{"SLURM_PROCID", "1"},
                      {"SLURM_STEP_NUM_TASKS", "2"},
                      {"SLURM_STEP_ID", "0"},
                      {"RANK", "9"},
                      {"WORLD_SIZE", "16"}};
  EXPECT_EQ(numberings_in(variables).front().index, 1);
  variables["TORCHELASTIC_RUN_ID"] = "none";
  EXPECT_EQ(numberings_in(variables).front().index, 9);
  EXPECT_EQ(torchrun_nodes({{"/bin/torchrun", "--nnodes=3", "t.py"}}), 3);
  EXPECT_EQ(torchrun_nodes({{"python3", "-m", "torch.distributed.run", "--nnodes", "2"}}), 2);
  EXPECT_EQ(torchrun_nodes({{"torchrun", "--nnodes", "1:4"}}), 0);
}

TEST(Launchers, NeedTheWrapperUnlessTheyOnlyServeAProgramThatIsMeasured) {
  const auto needs_it = [](const char* script, bool worked_here = false) {
    return LauncherWatch({{"sh", "-c", script}}).forgotten_wrapper(worked_here).has_value();
  };
  EXPECT_TRUE(needs_it("A=1 timeout 5m /usr/bin/srun x", true));
  EXPECT_TRUE(needs_it("sudo docker run --rm image"));
  EXPECT_FALSE(needs_it("docker run database & python3 t.py", true));
  EXPECT_FALSE(needs_it("docker run -d database; ./bench"));
  EXPECT_FALSE(needs_it("mpirun -n 2 ./bench --like srun"));
}

TEST(Lease, EndsWhenTheGateFallsSilent) {
  const TemporaryFolder shared;
  const RunFolder folder(shared.path());
  Lease lease(folder);
  Lease::Time now;
  for (long beat = 0; beat < 3; ++beat) {
    folder.say(RunFolder::Word::go, beat);
    EXPECT_EQ(lease.word(now += Lease::k_patience), RunFolder::Word::go);
  }
  EXPECT_EQ(lease.word(now + Lease::k_patience - 1s), RunFolder::Word::go);
  EXPECT_EQ(lease.word(now + Lease::k_patience), RunFolder::Word::over);
}

TEST(SharedGpu, HoldsStrangersOnlyIfThereWereMoreThanThePartsOwn) {
  // The second part finds the first at work, and the first sees the second come.
  GpuObservation first{.name = "GPU 0", .run = {0s, 9s}, .ours = {{7}}};
  first.residents.emplace();
  first.listings = {{1s, {501}}, {3s, {501, 502}}};
  GpuObservation second{.name = "GPU 0", .run = {2s, 9s}, .ours = {{7}}, .utilization_before = 90};
  second.residents = std::vector<ProcessId>{501};
  second.listings = {{3s, {501, 502}}};
  const auto judged = [&] { return find_disturbance({{use_of(second, ""), use_of(first, "")}}); };
  ASSERT_TRUE(find_disturbance(first) && find_disturbance(second));
  EXPECT_EQ(judged(), std::nullopt);
  second.listings.push_back({4s, {501, 502, 900}});
  EXPECT_EQ(judged().value().cause, "another process started on GPU 0 during the run");
}

}  // namespace
}  // namespace perfgate::test
