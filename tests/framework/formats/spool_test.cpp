#include "framework/formats/spool/spool.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cerrno>
#include <string>
#include <utility>
#include <vector>

#include "framework/system/atomic_file.hpp"
#include "tests/framework/formats/spool_builder.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Edge = wire::Range::Edge;

/// The trace of a run that left these files and ended at 1000 ns.
Trace spooled(const std::vector<std::string>& files) {
  const TemporaryFolder folder;
  for (std::size_t i = 0; i < files.size(); ++i) {
    write_file(folder.path() / fmt::format("{}.spool", i), files[i]);
  }
  return read_spool(folder.path(), 1000ns);
}

/// The causes of a file's losses, run together.
std::string losses_in(const std::string& file) {
  std::string causes;
  for (const Problem& loss : spooled({file}).losses) {
    causes += loss.cause;
  }
  return causes;
}

/// "DOMAIN/NAME START-END" for each range.
std::vector<std::string> range_lines(const SpoolBuilder& spool) {
  const Trace trace = spooled({spool.bytes()});
  std::vector<std::string> lines;
  for (const Span& range : ranges_of(trace)) {
    lines.push_back(fmt::format("{}/{} {}-{}", trace.names[range.domain], trace.names[range.name],
                                range.time.start.count(), range.time.end.count()));
  }
  return lines;
}

TEST(Spool, GivesAProcessTheRankThatItsLauncherSet) {
  const auto rank_from = [](std::string_view text) {
    return rank_of(spooled({SpoolBuilder().add(wire::Rank{}, text).bytes()}), 100);
  };
  EXPECT_EQ(rank_from("12"), 12);
  EXPECT_EQ(rank_from("-1"), std::nullopt);
  EXPECT_EQ(rank_from(""), std::nullopt);
}

TEST(Spool, GivesEachRecordItsEvent) {
  SpoolBuilder spool;
  spool.add(wire::CudaStart{13000}).call("cuLaunchKernel", 5, 1);
  spool.add(wire::Kernel{{10, 20, 0, 7, 1, 3}, 77, 4, {1, 2, 3}, {4, 5, 6}, 7, 8, 9});
  spool.add(wire::Copy{{30, 40}, 4096, 1, 1, 3}).add(wire::Memset{{50, 60}, 16});
  spool.edge(Edge::mark, 65, "m").thread(2).add(wire::Name{77}, "named later").flushed();
  const Trace trace = spooled({spool.bytes()});

  ASSERT_EQ(trace.losses.size(), 0);
  EXPECT_EQ(trace.environment.cuda, "13.0");
  const NameId name = trace.kernels.at(0).name;
  EXPECT_EQ(trace.names[name], "named later");
  EXPECT_EQ(trace.kernels[0], (Kernel{{{10ns, 20ns}, 100, 0, 7, 3, 1, 0}, name, 1, 4}));
  EXPECT_EQ(trace.shapes[1], (LaunchShape{{1, 2, 3}, {4, 5, 6}, 7, 8, 9}));
  EXPECT_EQ(trace.copies.at(0),
            (Copy{{{30ns, 40ns}, 100}, CopyKind::h2d, HostMemory::pageable, 4096}));
  EXPECT_EQ(trace.memsets.at(0), (Memset{{{50ns, 60ns}, 100}, 16}));
  EXPECT_EQ(trace.calls.at(0).kind, SpanKind::launch);
  EXPECT_EQ(spans_in(trace, SpanKind::mark).at(0).time, (Interval{65ns, 65ns}));
}

TEST(Spool, KeepsNamesApartHoweverFarApartTheirNumbers) {
  SpoolBuilder spool;
  spool.add(wire::Name{1}, "low").add(wire::Name{1 + (1U << 31U)}, "high");
  spool.add(wire::Kernel{{1, 2}, 1}).add(wire::Kernel{{3, 4}, 1 + (1U << 31U)});
  const Trace trace = spooled({spool.add(wire::Kernel{{5, 6}, 1}).flushed().bytes()});
  const auto name_of = [&](std::size_t at) { return trace.names[trace.kernels.at(at).name]; };
  EXPECT_THAT((std::vector{name_of(0), name_of(1), name_of(2)}), ElementsAre("low", "high", "low"));
}

TEST(Spool, TellsDevicesApartByUuidWhateverEachProcessCallsThem) {
  const auto process = [](std::uint32_t id, std::uint32_t ordinal, std::uint8_t uuid) {
    return SpoolBuilder(id)
        .add(wire::Device{ordinal, {uuid}}, "GPU")
        .kernel({id, 9, ordinal})
        .bytes();
  };
  const Trace trace = spooled({process(1, 0, 0xAA), process(2, 0, 0xBB), process(3, 5, 0xAA)});
  EXPECT_EQ(trace.devices.at(1), (Device{1, "GPU", "GPU-bb000000-0000-0000-0000-000000000000"}));
  EXPECT_EQ(trace.kernels.at(1).device, 1);
  EXPECT_EQ(trace.kernels.at(2).device, 0);
}

TEST(Spool, ReleasesWhatAProcessStillHeldAtExit) {
  SpoolBuilder spool;
  spool.add(wire::Memory{10, 300, 0xA000}).flushed(90);
  EXPECT_EQ(spooled({spool.bytes()}).memory.at(1), (MemoryChange{90ns, 100, 0, -300}));
}

TEST(Spool, GivesWorkInsideAConditionalNodeToTheGraphThatWasRunning) {
  SpoolBuilder spool;
  spool.call("cuGraphLaunch", 1, 1).call("cuGraphLaunch", 3, 2);
  spool.kernel({.start = 10, .end = 20, .graph = 3}).kernel({30, 40, 0, 0, 2, 4});
  spool.kernel({.start = 40, .end = 50, .graph = 5}).flushed();
  const Trace trace = spooled({spool.bytes()});
  EXPECT_THAT(trace.losses, testing::IsEmpty());
  EXPECT_EQ(launch_time(trace, trace.kernels.at(0)), 1ns);
  EXPECT_EQ(launch_time(trace, trace.kernels.at(2)), 3ns);
}

TEST(Spool, HasABlindSpotWhereManagedMemoryMigratesUnseen) {
  using enum wire::Caveat::Kind;
  SpoolBuilder spool;
  spool.add(wire::Caveat{no_migrations}, "NOT_SUPPORTED");
  EXPECT_THAT(spooled({spool.bytes()}).blind_spots, testing::IsEmpty());
  const Trace trace = spooled({spool.add(wire::Caveat{managed_memory}).bytes()});
  ASSERT_EQ(trace.blind_spots.size(), 1U);
  EXPECT_EQ(trace.blind_spots[0].activity, Activity::copies);
  EXPECT_THAT(trace.blind_spots[0].cause, HasSubstr("cannot trace here: NOT_SUPPORTED"));
}

TEST(SpoolRanges, NestByThreadAndDomain) {
  SpoolBuilder spool;
  spool.edge(Edge::push, 1, "outer").edge(Edge::push, 2, "inner").edge(Edge::push, 3, "x", "lib");
  spool.thread(2).edge(Edge::pop, 4).edge(Edge::push, 5, "other").edge(Edge::pop, 6);
  spool.thread(1).edge(Edge::pop, 7).edge(Edge::pop, 8).edge(Edge::pop, 9, "", "lib");
  EXPECT_THAT(range_lines(spool),
              ElementsAre("/outer 1-8", "/inner 2-7", "lib/x 3-9", "/other 5-6"));
}

TEST(SpoolRanges, MayEndOnAThreadThatIsReadFirst) {
  SpoolBuilder spool;
  spool.edge(Edge::end, 9, "", "", 1).edge(Edge::end, 5, "", "", 2).thread(2);
  spool.edge(Edge::start, 1, "a", "", 1).edge(Edge::start, 2, "b", "", 2);
  EXPECT_THAT(range_lines(spool), ElementsAre("/a 1-9", "/b 2-5"));
}

TEST(SpoolRanges, LastUntilTheEndIfNeverClosed) {
  SpoolBuilder spool;
  spool.edge(Edge::push, 1, "a").edge(Edge::start, 2, "b");
  EXPECT_THAT(range_lines(spool), ElementsAre("/a 1-1000", "/b 2-1000"));
  EXPECT_THAT(range_lines(spool.flushed(90)), ElementsAre("/a 1-90", "/b 2-90"));
}

TEST(SpoolLosses, IncludeALaunchWithoutItsKernel) {
  SpoolBuilder spool;
  spool.call("cuLaunchKernel", 1, 1).call("cuLaunchKernel", 2, 2).kernel({10, 20, 0, 0, 2});
  EXPECT_EQ(losses_in(spool.bytes()),
            "process 100 ended abruptly, before the GPU work of 1 of its 2 calls was recorded");
  EXPECT_EQ(losses_in(spool.flushed().bytes()),
            "process 100 did not record the GPU work of 1 of its 2 calls");
}

TEST(SpoolLosses, IncludeASilentCopyOnlyAfterAnAbruptEnd) {
  SpoolBuilder spool;
  spool.call("cuMemcpyAsync", 1, 1);
  EXPECT_THAT(losses_in(spool.bytes()), HasSubstr("ended abruptly"));
  EXPECT_EQ(losses_in(spool.flushed().bytes()), "");
}

TEST(SpoolLosses, IncludeASilentGraphOnlyIfNoWorkFollows) {
  SpoolBuilder spool;
  spool.call("cuGraphLaunch", 1, 1).flushed();
  EXPECT_THAT(losses_in(spool.bytes()), HasSubstr("did not record"));
  spool.call("cuGraphLaunch", 2, 2).kernel({10, 20, 0, 0, 2}).kernel({20, 30, 0, 0, 2});
  EXPECT_EQ(losses_in(spool.bytes()), "");
}

TEST(SpoolLosses, LeaveOutALastGraphThatNeedRunNothing) {
  SpoolBuilder spool;
  spool.add(wire::Caveat{wire::Caveat::Kind::silent_graph}).call("cuGraphLaunch", 1, 1);
  EXPECT_THAT(losses_in(spool.bytes()), HasSubstr("ended abruptly"));
  EXPECT_EQ(losses_in(spool.flushed().bytes()), "");
}

TEST(SpoolLosses, IncludeLaunchesFromTheDeviceOnlyIfTheirKernelRan) {
  using enum wire::Caveat::Kind;
  const auto beside = [](wire::Caveat::Kind kind, const char* launcher) {
    SpoolBuilder spool;
    spool.kernel({10, 20}).kernel({20, 30}).add(wire::Caveat{kind}, launcher).flushed();
    return losses_in(spool.bytes());
  };
  EXPECT_EQ(beside(launches_kernels, "another"), "");
  EXPECT_THAT(beside(launches_kernels, "k"), HasSubstr("dynamic parallelism"));
  EXPECT_EQ(beside(launches_graphs, "k"),
            "the kernel k can launch graphs from the device, which CUPTI does not trace");
}

TEST(SpoolLosses, IncludeALastGraphThatAnAbruptEndMayHaveCut) {
  SpoolBuilder spool;
  spool.call("cuGraphLaunch", 1, 1).kernel({10, 20, 0, 0, 1});
  EXPECT_THAT(losses_in(spool.bytes()), HasSubstr("ended abruptly"));
  spool.call("cuLaunchKernel", 2, 2).kernel({20, 30, 0, 0, 2});
  EXPECT_EQ(losses_in(spool.bytes()), "");
}

TEST(SpoolLosses, LeaveOutCapturedLaunchesAndIdleProcesses) {
  SpoolBuilder captured;
  captured.add(wire::Name{1}, "cuLaunchKernel").add(wire::Call{1, 2, 1, 1, 0});
  EXPECT_EQ(losses_in(captured.bytes()), "");
  EXPECT_EQ(losses_in(SpoolBuilder().bytes()), "");
  EXPECT_EQ(losses_in(""), "");
}

TEST(SpoolLosses, IncludeEachThatTheProbeReports) {
  using enum wire::Loss::Kind;
  const std::vector<std::pair<wire::Loss::Kind, const char*>> cases{
      {no_cupti, "CUPTI could not be loaded: why"},
      {other_profiler, "another profiler took over CUPTI (why)"},
      {cupti_error, "CUPTI failed: why"},
      {dropped, "3 records were lost: why"},
      {untimed, "3 GPU operations had no timestamps"},
      {stuck, "the recording could not be finished at exit: why"}};
  for (const auto& [kind, cause] : cases) {
    EXPECT_EQ(losses_in(SpoolBuilder().add(wire::Loss{kind, 3}, "why").bytes()), cause);
  }
}

TEST(SpoolLosses, IncludeRecordsThatCouldNotBeWritten) {
  const std::string cause = "the probe could not write its records: No space left on device";
  SpoolBuilder spool;
  spool.header.unwritten = 1;
  spool.header.error = ENOSPC;
  EXPECT_EQ(losses_in(spool.bytes()), cause);

  const TemporaryFolder folder;
  make_writable_folder(folder.path() / fmt::format("{}.failed", ENOSPC));
  EXPECT_EQ(read_spool(folder.path(), 0ns).losses.at(0).cause, cause);
}

TEST(SpoolLosses, IncludeWorkTimedLongBeforeItsLaunch) {
  const auto launched_at = [](wire::Time time) {
    return SpoolBuilder().call("cuLaunchKernel", time, 1).kernel({10, 20, 0, 0, 1}).bytes();
  };
  EXPECT_EQ(losses_in(launched_at(5000)), "");
  EXPECT_EQ(losses_in(launched_at(2'000'000'010)), "GPU work is timed 2.00 s before its launch");
}

TEST(SpoolLosses, IncludeDamage) {
  const std::string good = SpoolBuilder().add(wire::Memset{}).bytes();
  const auto with = [&](std::size_t at, const std::string& bytes) {
    return std::string(good).replace(at, bytes.size(), bytes);
  };
  const std::size_t record = wire::k_chunk_size;
  const std::vector<std::pair<std::string, std::string>> cases{
      {good.substr(0, good.size() - 1), "it is cut short"},
      {with(offsetof(wire::FileHeader, mapped_chunks), "\x03"), "it is cut short"},
      {SpoolBuilder().kernel({20, 10}).bytes(), "GPU work ends before it starts"},
      {SpoolBuilder().kernel({INT64_MIN, 10}).bytes(), "a record has an impossible time"},
      {SpoolBuilder().add(wire::Memory{.bytes = UINT64_MAX}).bytes(),
       "a record has an impossible amount of memory"},
      {with(0, std::string(8, '\0')), "its header is missing"},
      {with(offsetof(wire::FileHeader, version), "\x7F"),
       "it was not written by this version's probe"},
      {with(record, "\x7F"), "a record has an unknown type"},
      {with(record + offsetof(wire::Head, size), "\x04"), "a record has the impossible size 4"},
      {with(record + offsetof(wire::Head, size), "\x10"), "a record is too short"},
      {SpoolBuilder().add(wire::Kernel{}).bytes(), "a record refers to a name that is missing"}};
  for (const auto& [file, cause] : cases) {
    EXPECT_EQ(losses_in(file), "the probe's file 0.spool is damaged: " + cause);
  }
}

}  // namespace
}  // namespace perfgate::test
