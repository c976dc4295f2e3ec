#include <gmock/gmock.h>

#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/gate/judge.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/validity.hpp"
#include "reporters/pages/report.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test::ranks {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct Rank {
  Nanos compute;
  Nanos nccl{};
};

/// Each rank has a GPU of its own. Process ids fall as ranks rise.
Measurement job(const std::vector<Rank>& ranks) {
  TraceBuilder builder;
  for (std::uint32_t rank = 0; const auto& [compute, nccl] : ranks) {
    builder.process(900 - rank).device(rank).rank(static_cast<int>(rank));
    builder.launch("gemm", 0ms, 0ms, compute);
    if (nccl > 0ms) {
      builder.launch("ncclDevKernel_AllReduce", 1ms, compute, compute + nccl);
    }
    ++rank;
  }
  const Trace trace = builder.build();
  Measurement run;
  add_window(run, valid_window(trace, {}), {});
  return run;
}

std::vector<std::string> notes_on(const Measurement& run) {
  return judge({}, {nullptr, run}, {}).notes;
}

TEST(Ranks, TheSlowestOfRanksInStepIsTheOneThatWaitsLeast) {
  EXPECT_THAT(
      notes_on(job({{60ms, 40ms}, {98ms, 2ms}, {60ms, 40ms}})),
      ElementsAre("The slowest is rank 1: the others wait for 38.0 ms. It spends 38.0 ms more "
                  "than they do running kernels, mostly in 'gemm'."));
}

TEST(Ranks, TheSlowestOfIndependentRanksIsTheLastToFinish) {
  EXPECT_THAT(notes_on(job({{60ms}, {60ms}, {90ms}})),
              ElementsAre(HasSubstr("The slowest is rank 2: the others are ahead by 30.0 ms.")));
}

TEST(Ranks, ARankOutsideTheCollectivesHoldsNobodyUp) {
  EXPECT_THAT(notes_on(job({{10ms}, {60ms, 40ms}, {75ms, 25ms}})),
              ElementsAre(HasSubstr("The slowest is rank 2")));
}

TEST(Ranks, ASmallLeadNamesNobody) {
  EXPECT_THAT(notes_on(job({{100ms}, {101ms}})), ElementsAre());
}

TEST(Ranks, OneRankOnOneDeviceHasNoTable) {
  EXPECT_TRUE(job({{60ms}}).all(subjects::k_rank).empty());
}

TEST(Ranks, EachDeviceOfAProcessWithoutARankIsKept) {
  const Trace trace =
      TraceBuilder().device(2).kernel("a", 0ms, 5ms).device(5).kernel("a", 0ms, 9ms).build();
  Measurement run;
  add_window(run, valid_window(trace, {}), {});
  ASSERT_EQ(run.all(subjects::k_rank).size(), 2U);
  EXPECT_THAT(run.all(subjects::k_rank)[0].figures.at("kernel_time").samples, ElementsAre(5e6));
  EXPECT_THAT(notes_on(run), ElementsAre(HasSubstr("The slowest is device 1")));
}

TEST(Ranks, AreStoredAndShownBesideTheirBaseline) {
  const Measurement before = job({{50ms}, {50ms}});
  const Measurement stored = parse_baseline(format_baseline(before), "baseline.json");
  EXPECT_EQ(stored.records, before.records);

  const Report report = report_of({judge({}, {&stored, job({{50ms}, {75ms}})}, {})});
  EXPECT_EQ(parse_report(format_report(report), "report.json").workloads[0].ranks,
            report.workloads[0].ranks);
  EXPECT_THAT(render_console(report, Colour::off),
              HasSubstr("rank 1 (slowest)  75.0 ms (+50.0%)  75.0 ms (+50.0%)"));
  EXPECT_THAT(render_markdown(report), HasSubstr("| rank 0 | 50.0 ms (0%) | 50.0 ms (0%) |"));
}

TEST(Ranks, AThousandTakeAFewRows) {
  std::vector<Rank> ranks(1024, {50ms});
  ranks[700] = {90ms};
  const std::string text = render_markdown(report_of({judge({}, {nullptr, job(ranks)}, {})}));
  EXPECT_THAT(text, HasSubstr("| rank 700 (slowest) | 90.0 ms | 90.0 ms |\n| least | 50.0 ms |"));
  EXPECT_THAT(text, HasSubstr("the other 1,023 ranks"));
  EXPECT_LT(std::ranges::count(text, '\n'), 50);
}

}  // namespace
}  // namespace perfgate::test::ranks
