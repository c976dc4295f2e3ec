#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/importers/sqlite/importers.hpp"
#include "tests/framework/importers/sqlite/databases.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SqliteExport : public test::WithDatabases {
 protected:
  Trace round_trip(const Trace& trace) { return nsys_importer().read(exported(trace)); }

  static Trace example() {
    return test::TraceBuilder()
        .range("step", 1000ns, 1100ns)
        .launch("_ZN2ns4gemmILi2EEEvPf", 1010ns, 1200ns, 1230ns)
        .launch("_ZN2ns4gemmILi2EEEvPf", 1110ns, 1300ns, 1310ns)
        .call("cudaMemcpyAsync", 1120ns, 1125ns)
        .copy(CopyKind::h2d, 4096, 1400ns, 1450ns, HostMemory::pageable)
        .memory(512, 1001ns)
        .memory(-512, 1500ns)
        .build();
  }
};

TEST_F(SqliteExport, KeepsEveryEventThroughImport) {
  EXPECT_TRUE(rc::check([&] {
    const Trace trace = test::arbitrary_trace();
    const Trace again = round_trip(trace);
    RC_ASSERT(test::event_lines(again) == test::event_lines(trace));
    RC_ASSERT(again.captured.bits() == trace.captured.bits());
    RC_ASSERT(again.losses.empty());
  }));
}

TEST_F(SqliteExport, KeepsWhatNsightSystemsHasNoPlaceFor) {
  Trace trace = example();
  trace.captured.add(Activity::process);
  trace.usage = {{900ns, 2000ns}, 700ns, 1U << 20U};
  trace.command = "./train";
  trace.environment = {"Example GPU", "580.1", "13.0", "Example CPU", 8, "00c0ffee"};
  trace.devices = {{0, "Example GPU", "GPU-00010203-0405-0607-0809-0a0b0c0d0e0f"}};
  trace.losses = {{"3 records were lost", "shorten the workload"}};
  trace.device_samples = {{.time = 950ns, .utilization_percent = 0, .milliwatts = 70'000}};
  trace.counters = {{trace.kernels[0].name, 0, "ipc", "", 2, 0.5, 1.5, 1}};
  trace.copies[0].bytes = std::nullopt;
  trace.copies[0].host_memory = HostMemory::unknown;
  trace.kernels[0].graph = 3;
  trace.kernels[0].graph_node = 4;
  trace.spans[0].domain = trace.names.intern("NCCL");
  const NameId poll = trace.names.intern("poll");
  trace.spans.push_back({{1001ns, 1002ns}, 0xF000'0000, 0xEADC'3740, poll, SpanKind::os_call});
  trace.spans.push_back({{1003ns, 1004ns}, 100, 1U << 23U, poll, SpanKind::os_call});
  trace.processes = {{100, 0, "node-2", -5ns}, {.id = 0xF000'0000}};

  const Trace again = round_trip(trace);
  EXPECT_EQ(test::event_lines(again), test::event_lines(trace));
  EXPECT_EQ(again.captured, trace.captured);
  EXPECT_EQ(again.processes, trace.processes);
  EXPECT_EQ(again.usage, trace.usage);
  EXPECT_EQ(again.command, trace.command);
  EXPECT_EQ(again.environment, trace.environment);
  EXPECT_EQ(again.devices, trace.devices);
  EXPECT_EQ(again.losses, trace.losses);
  EXPECT_EQ(again.device_samples, trace.device_samples);
  EXPECT_EQ(again.memory, trace.memory);
  EXPECT_EQ(again.counters,
            (std::vector<KernelCounter>{{again.kernels[0].name, 0, "ipc", "", 2, 0.5, 1.5, 1}}));
  EXPECT_EQ(std::pair(again.kernels[0].graph, again.kernels[0].graph_node), std::pair(3U, 4U));
  EXPECT_EQ(again.names[again.spans[0].domain], "NCCL");
}

TEST_F(SqliteExport, AnswersQueriesWrittenForNsightSystems) {
  const Path file = exported(example());
  EXPECT_THAT(query(file, R"(
      SELECT d.value, s.value, count(*), sum(end - start), min(start), g.name
      FROM CUPTI_ACTIVITY_KIND_KERNEL k JOIN StringIds d ON d.id = demangledName
      JOIN StringIds s ON s.id = shortName JOIN TARGET_INFO_GPU g ON g.id = deviceId GROUP BY 1)"),
              ElementsAre("void ns::gemm<2>(float*)|gemm|2|40|200|Example GPU"));
  EXPECT_THAT(query(file, R"(
      SELECT o.label, m.label, sum(bytes) FROM CUPTI_ACTIVITY_KIND_MEMCPY
      JOIN ENUM_CUDA_MEMCPY_OPER o ON o.id = copyKind JOIN ENUM_CUDA_MEM_KIND m ON m.id = srcKind)"),
              ElementsAre("Host-to-Device|Pageable|4096"));
  EXPECT_THAT(query(file, R"(
      SELECT coalesce(n.text, s.value), k.end - k.start, r.globalTid / 0x1000000 % 0x1000000
      FROM NVTX_EVENTS n LEFT JOIN StringIds s ON s.id = n.textId
      JOIN CUPTI_ACTIVITY_KIND_RUNTIME r
        ON r.globalTid = n.globalTid AND r.start >= n.start AND r.end <= n.end
      JOIN CUPTI_ACTIVITY_KIND_KERNEL k
        ON k.correlationId = r.correlationId AND k.globalPid = r.globalTid & 0xFFFFFFFFFF000000
      WHERE n.eventType = 59)"),
              ElementsAre("step|30|100"));
  EXPECT_THAT(query(file, R"(
      SELECT label, bytes FROM CUDA_GPU_MEMORY_USAGE_EVENTS
      JOIN ENUM_CUDA_DEV_MEM_EVENT_OPER ON id = memoryOperationType ORDER BY start)"),
              ElementsAre("Allocation|512", "Deallocation|512"));
}

TEST_F(SqliteExport, IsRefusedIfNewerOrStrippedOfATable) {
  const auto error_after = [&](const std::string& sql) {
    const Path file = exported(example());
    sqlite::Database::draft(file).execute(sql);
    return test::error_of([&] { nsys_importer().read(file); });
  };
  EXPECT_THAT(error_after("UPDATE PERFGATE_TRACE SET formatVersion = 3"),
              HasSubstr("upgrade perfgate"));
  EXPECT_THAT(error_after("DROP TABLE PERFGATE_LOSSES"),
              HasSubstr("lost its table PERFGATE_LOSSES"));
  EXPECT_THAT(error_after("DROP TABLE PERFGATE_PROCESSES"),
              HasSubstr("lost its table PERFGATE_PROCESSES"));
}

TEST_F(SqliteExport, KeepsBatchesAndBlindSpots) {
  Trace trace = test::TraceBuilder{}
                    .copy(CopyKind::h2d, 64, 1ns, 2ns)
                    .copy(CopyKind::h2d, 8, 3ns, 4ns)
                    .build();
  trace.copies[0].count = 16;
  trace.blind_spots = {{Activity::memory, "a pool was shared"}};
  const Trace again = round_trip(trace);
  EXPECT_THAT(again.copies,
              ElementsAre(testing::Field(&Copy::count, 16), testing::Field(&Copy::count, 1)));
  EXPECT_EQ(again.blind_spots, trace.blind_spots);
}

TEST_F(SqliteExport, HoldsOnlyValidUtf8) {
  Trace trace = test::TraceBuilder{}.range("caf\xE9", 1ns, 2ns).build();
  trace.command = "run \xFF";
  const Path file = exported(trace);
  EXPECT_THAT(query(file, "SELECT text FROM NVTX_EVENTS"), ElementsAre("caf\uFFFD"));
  EXPECT_THAT(query(file, "SELECT value FROM StringIds WHERE id > 0"), ElementsAre("caf\uFFFD"));
  EXPECT_THAT(query(file, "SELECT command FROM PERFGATE_TRACE"), ElementsAre("run \uFFFD"));
}

}  // namespace
}  // namespace perfgate
