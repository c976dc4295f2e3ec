#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/system/atomic_file.hpp"
#include "reporters/export/chrome/chrome.hpp"
#include "tests/framework/importers/chrome/files.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

std::string exported(const Trace& trace) {
  const TemporaryFolder folder;
  AtomicFile file(folder.path() / "trace");
  write_chrome_trace(trace, file);
  file.commit();
  return read_file(folder.path() / "trace");
}

std::vector<json> events_with(const Trace& trace, const char* key, const char* value) {
  std::vector<json> events;
  const json file = json::parse(exported(trace));
  for (const json& event : file.at("traceEvents")) {
    if (event.at(key) == value) {
      events.push_back(event);
    }
  }
  return events;
}

std::string track_of(const json& event) {
  return event.at("pid").dump() + "/" + event.at("tid").dump();
}

/// As a viewer reads it, through doubles.
std::pair<std::int64_t, std::int64_t> span_of(const json& event) {
  const std::int64_t start = std::llround(event.at("ts").get<double>() * 1000);
  return {start, start + std::llround(event.at("dur").get<double>() * 1000)};
}

TEST(ChromeExport, ImportGivesBackEveryCountByteAndTime) {
  EXPECT_TRUE(rc::check([] {
    const Trace trace = arbitrary_trace();
    RC_ASSERT(event_lines(import_json(exported(trace))) == event_lines(trace));
  }));
}

TEST(ChromeExport, SlicesOnOneTrackNestOrAreApartAndEveryTrackIsNamed) {
  EXPECT_TRUE(rc::check([] {
    const Trace trace = arbitrary_trace();
    std::set<std::string> named;
    for (const json& event : events_with(trace, "name", "thread_name")) {
      RC_ASSERT(named.insert(track_of(event)).second);
    }
    std::map<std::string, std::vector<std::pair<std::int64_t, std::int64_t>>> tracks;
    for (const json& event : events_with(trace, "ph", "X")) {
      tracks[track_of(event)].push_back(span_of(event));
    }
    for (const auto& [track, spans] : tracks) {
      RC_ASSERT(named.contains(track));
      for (const auto& a : spans) {
        for (const auto& b : spans) {
          RC_ASSERT_FALSE(a.first < b.first && b.first < a.second && a.second < b.second);
        }
      }
    }
  }));
}

TEST(ChromeExport, ImportGivesBackWhatKinetoHasNoPlaceFor) {
  Trace trace = TraceBuilder()
                    .usage({{-5ns, 9s}, 3s, 4096})
                    .process(1)
                    .device(1)
                    .shape({{1, 2, 3}, {4, 5, 6}, 7, 8, 9})
                    .launch("k", -3ns, 2ns, 3ns)
                    .range("r", 1ns, 9ns)
                    .memory(100, 4ns)
                    .memory(-40, 4ns)
                    .process(2)
                    .memory(7, 5ns)
                    .copy(CopyKind::other, std::nullopt, 6ns, 7ns, HostMemory::unknown)
                    .build();
  trace.kernels[0].graph = 3;
  trace.kernels[0].graph_node = 4;
  trace.spans[0].domain = trace.names.intern("domain");
  trace.spans.push_back({{2ns, 20ns}, 1, 0, trace.names.intern("poll"), SpanKind::os_call});
  trace.processes = {{1, 0, "node \"2\"", -5ns}, {.id = 2}};
  trace.device_samples = {{3ns, 1, 1, 2, 3, 4, 5, 6, 7, 8}, {.time = 4ns, .celsius = 0}};
  trace.losses = {{.cause = "records were \"lost\"", .remedy = "again"}};
  trace.environment = {"Example GPU", "580.1", "13.0", "Example CPU", 8, "00c0ffee"};
  trace.devices[0].uuid = "GPU-1";
  trace.captured.add({Activity::os_calls, Activity::device_samples});

  const Trace back = import_json(exported(trace));
  EXPECT_EQ(event_lines(back), event_lines(trace));
  EXPECT_EQ(back.captured, trace.captured);
  EXPECT_EQ(back.losses, trace.losses);
  EXPECT_EQ(back.environment, trace.environment);
  EXPECT_EQ(back.devices, trace.devices);
  EXPECT_EQ(back.processes, trace.processes);
  EXPECT_EQ(back.usage, trace.usage);
  EXPECT_EQ(back.memory, trace.memory);
  EXPECT_EQ(back.device_samples, trace.device_samples);
  EXPECT_EQ(back.shapes[back.kernels.at(0).shape], trace.shapes[trace.kernels[0].shape]);
  EXPECT_EQ(back.kernels.at(0).graph, 3);
  EXPECT_EQ(back.kernels.at(0).graph_node, 4);
  EXPECT_EQ(back.names[back.spans.at(0).domain], "domain");
  EXPECT_NE(events_with(trace, "cat", "kernel").at(0).at("pid"), 1) << "the pid of a process";
}

TEST(ChromeExport, AKernelListsTheRangesOpenInItsProcessAtItsLaunch) {
  const Trace trace = TraceBuilder()
                          .range("inner", 1us, 4us)
                          .range("outer", 1us, 9us)
                          .range("closed", 0us, 2us)
                          .range("later", 5us, 30us)
                          .launch("_Z1av", 2us, 20us, 21us)
                          .launch("b", 10us, 11us, 12us)
                          .process(200)
                          .range("elsewhere", 0us, 30us)
                          .build();
  std::map<std::string, json> regions;
  for (const json& kernel : events_with(trace, "cat", "kernel")) {
    regions[kernel.at("name")] = kernel.at("args").at("NVTXRegions");
  }
  EXPECT_EQ(json(regions), json::parse(R"j({"a()": ["outer", "inner"], "b": ["later"]})j"));
}

TEST(ChromeExport, EachOperationOfALaunchHasAFlowOfItsOwnEvenOnASpilledTrack) {
  const Trace trace = TraceBuilder()
                          .call("cudaGraphLaunch", 0us, 1us)
                          .kernel("a", 2us, 9us)
                          .kernel("b", 3us, 4us)
                          .build();
  const auto kernels = events_with(trace, "cat", "kernel");
  const auto starts = events_with(trace, "ph", "s");
  const auto ends = events_with(trace, "ph", "f");
  EXPECT_EQ(track_of(kernels.at(0)), "0/7");
  EXPECT_NE(track_of(kernels.at(1)), "0/7");
  EXPECT_NE(starts.at(0).at("id"), starts.at(1).at("id"));
  for (std::size_t at = 0; at < 2; ++at) {
    EXPECT_EQ(track_of(starts.at(at)), "100/100");
    EXPECT_EQ(starts.at(at).at("id"), ends.at(at).at("id"));
    EXPECT_EQ(track_of(ends.at(at)), track_of(kernels.at(at)));
    EXPECT_EQ(ends.at(at).at("ts"), kernels.at(at).at("ts"));
  }
}

TEST(ChromeExport, TheMemoryCounterSumsADevicesProcesses) {
  const Trace trace =
      TraceBuilder().memory(100, 1us).process(200).memory(20, 2us).memory(-5, 3us).build();
  std::vector<int> levels;
  for (const json& counter : events_with(trace, "ph", "C")) {
    levels.push_back(counter.at("args").at("bytes"));
  }
  EXPECT_THAT(levels, ElementsAre(100, 120, 115));
}

TEST(ChromeExport, InvalidUtf8IsReplaced) {
  const Trace trace = TraceBuilder().mark("a\xFF\x01", 1us).build();
  EXPECT_EQ(events_with(trace, "ph", "i").at(0).at("name"), "a\uFFFD\x01");
}

TEST(ChromeExport, ResultsThatItLeavesOutAreNotClaimedAsCaptured) {
  const Trace mixed = TraceBuilder().captured({Activity::kernels, Activity::counters}).build();
  EXPECT_EQ(import_json(exported(mixed)).captured, Activities{Activity::kernels});
}

TEST(ChromeExport, ALaterVersionIsRefused) {
  EXPECT_THAT(import_error(kineto_file("", R"(, "perfgate": {"version": 3})")),
              HasSubstr("upgrade"));
}

TEST(ChromeExport, KeepsBatchesAndBlindSpots) {
  Trace trace =
      TraceBuilder{}.copy(CopyKind::h2d, 64, 1ns, 2ns).copy(CopyKind::h2d, 8, 3ns, 4ns).build();
  trace.copies[0].count = 16;
  trace.blind_spots = {{Activity::memory, "a pool was shared"}};
  const Trace again = import_json(exported(trace));
  EXPECT_THAT(again.copies,
              ElementsAre(testing::Field(&Copy::count, 16), testing::Field(&Copy::count, 1)));
  EXPECT_EQ(again.blind_spots, trace.blind_spots);
}

}  // namespace
}  // namespace perfgate::test
