#include <map>

#include "framework/formats/trace_file.hpp"
#include "probes/wire/records.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

class Nvtx : public LiveTest {
 protected:
  /// Profiles a shell command into `trace`, and expects perfgate to exit with `code`.
  void profile(const std::string& command, int code = 0) {
    EXPECT_THAT(box.sh("perfgate profile -o t.trace -- " + command), Exits(code));
    trace = read_trace(box / "t.trace");
  }

  std::vector<std::string> names(const std::vector<Span>& events) const {
    std::vector<std::string> result;
    result.reserve(events.size());
    for (const Span& event : events) {
      result.push_back(trace.names[event.name]);
    }
    return result;
  }

  /// Expects one range to end before the mark "between", and the other between it and "after".
  void expect_ends_in_order(std::size_t earlier, std::size_t later) const {
    ASSERT_THAT(names(spans_in(trace, SpanKind::mark)), ElementsAre("between", "after"));
    EXPECT_LE(ranges_in(trace).at(earlier).time.end, spans_in(trace, SpanKind::mark)[0].time.start);
    EXPECT_GE(ranges_in(trace).at(later).time.end, spans_in(trace, SpanKind::mark)[0].time.start);
    EXPECT_LE(ranges_in(trace).at(later).time.end, spans_in(trace, SpanKind::mark)[1].time.start);
  }

  Trace trace;
};

TEST_F(Nvtx, PushesNestAndAStrayPopIsIgnored) {
  profile("nvtx_workload nested");
  EXPECT_THAT(names(ranges_in(trace)), ElementsAre("outer", "inner"));
  expect_ends_in_order(1, 0);
}

TEST_F(Nvtx, AStartedRangeEndsOnAnyThreadInAnyOrder) {
  profile("nvtx_workload across-threads");
  EXPECT_THAT(names(ranges_in(trace)), ElementsAre("first", "second"));
  expect_ends_in_order(0, 1);
}

TEST_F(Nvtx, EachDomainHasItsOwnStack) {
  profile("nvtx_workload domains");
  ASSERT_THAT(names(ranges_in(trace)), ElementsAre("theirs", "ours"));
  EXPECT_EQ(trace.names[ranges_in(trace)[0].domain], "library");
  EXPECT_EQ(trace.names[ranges_in(trace)[1].domain], "");
  expect_ends_in_order(0, 1);
}

TEST_F(Nvtx, ThePayloadExtensionPopsACoreRange) {
  profile("nvtx_workload payload-pop");
  EXPECT_THAT(names(ranges_in(trace)), ElementsAre("outer", "collective"));
  expect_ends_in_order(1, 0);
}

TEST_F(Nvtx, NamesMayBeWideRegisteredOrNull) {
  profile("nvtx_workload names");
  EXPECT_THAT(names(spans_in(trace, SpanKind::mark)),
              ElementsAre("wide é€𝄞", "registered", "", "", ""));
}

TEST_F(Nvtx, ANameLongerThanAChunkIsCut) {
  profile("nvtx_workload long-name");
  EXPECT_THAT(names(ranges_in(trace)), ElementsAre(std::string(wire::k_max_text, 'x'), "next"));
}

TEST_F(Nvtx, AForkedChildThatSkipsItsExitHandlersIsRecordedOnce) {
  profile("nvtx_workload forked");
  ASSERT_THAT(names(ranges_in(trace)), ElementsAre("before", "child", "parent"));
  EXPECT_NE(ranges_in(trace)[1].process, ranges_in(trace)[0].process);
  EXPECT_EQ(ranges_in(trace)[2].process, ranges_in(trace)[0].process);
}

TEST_F(Nvtx, RangesSurviveSigkill) {
  profile("nvtx_workload killed", 137);
  ASSERT_THAT(names(ranges_in(trace)), ElementsAre("closed", "open"));
  EXPECT_EQ(ranges_in(trace)[1].time.end, trace.usage.lifetime.end);
  EXPECT_THAT(trace.losses, Not(IsEmpty()));
}

TEST_F(Nvtx, ManyThreadsLoseNothing) {
  profile("nvtx_workload many-threads");
  std::map<ThreadId, int> counts;
  for (const Span& range : ranges_in(trace)) {
    counts[range.thread] += range.time.end < trace.usage.lifetime.end ? 1 : 0;
  }
  EXPECT_THAT(counts, AllOf(::testing::SizeIs(32), Each(::testing::Pair(::testing::_, 2000))));
}

TEST_F(Nvtx, ASpoolThatCannotBeMadeOrGrownIsALossAndSparesTheWorkload) {
  for (const std::string blocks : {"1", "400"}) {
    profile("sh -c 'trap \"\" XFSZ; ulimit -f " + blocks + "; nvtx_workload many-threads'", 3);
    ASSERT_THAT(trace.losses, Not(IsEmpty())) << blocks;
    EXPECT_THAT(trace.losses[0].cause, HasSubstr("could not write its records"));
  }
}

TEST_F(Nvtx, ASpoolThatWasRemovedIsALoss) {
  profile("sh -c 'rm -r \"$PERFGATE_SPOOL\"; nvtx_workload nested'", 3);
  EXPECT_THAT(trace.losses, Not(IsEmpty()));
}

}  // namespace
}  // namespace perfgate::test
