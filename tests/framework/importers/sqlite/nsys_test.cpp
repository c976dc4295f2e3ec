#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/importers/sqlite/importers.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/framework/importers/sqlite/databases.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Empty tables, with their columns in an order of their own. `5 << 24 | 6` is thread 6 of
/// process 5.
constexpr const char* k_nsys_tables = R"(
  CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
  INSERT INTO StringIds VALUES (1, 'k<1>(int)'), (2, 'k'), (3, 'cudaLaunchKernel_v7000'),
    (4, 'cudaLaunchKernel'), (5, 'poll'), (6, 'step'), (7, 'cudaMemcpy_v3020'),
    (8, 'cuProfilerStart'), (9, 'TOKEN=hunter2');
  CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, globalPid, correlationId,
    shortName DEFAULT 2, demangledName DEFAULT 1, streamId DEFAULT 7);
  CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
  CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, bytes, copyKind, srcKind, dstKind);
  CREATE TABLE NVTX_EVENTS (start, end, eventType, text, textId, globalTid, domainId);
  CREATE TABLE CUDA_GPU_MEMORY_USAGE_EVENTS (start, globalPid, deviceId, bytes, memKind,
    memoryOperationType);
  CREATE TABLE DIAGNOSTIC_EVENT (text);
  CREATE TABLE META_DATA_CAPTURE (name, value);
  CREATE TABLE META_DATA_EXPORT (name, value);
  CREATE TABLE TARGET_INFO_GPU (id, name, cuDevice);
  CREATE TABLE TARGET_INFO_CUDA_DEVICE (pid, cudaId, gpuId);
)";

class Nsys : public test::WithDatabases {
 protected:
  Trace read(const std::string& sql) { return nsys_importer().read(database(k_nsys_tables + sql)); }

  /// Each row is (start, end, deviceId, globalPid, correlationId).
  static std::string kernels(const std::string& rows) {
    return "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, globalPid, correlationId)"
           " VALUES " +
           rows + ";";
  }
  static std::string calls(const std::string& rows) {
    return "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES " + rows + ";";
  }
};

TEST_F(Nsys, MatchesLaunchesWithinAProcessAndListsNestedCallsOnce) {
  const Trace trace = read(kernels("(50, 60, 0, 1 << 48 | 5 << 24, 1), (51, 61, 1, 8 << 24, 1)") +
                           calls("(11, 19, 5 << 24 | 6, 1, 3), (10, 20, 5 << 24 | 6, 1, 4),"
                                 "(12, 18, 8 << 24 | 8, 1, 3)"));
  EXPECT_THAT(test::event_lines(trace),
              ElementsAre("10 to 20 process 5 thread 6: call cudaLaunchKernel",
                          "12 to 18 process 8 thread 8: call cudaLaunchKernel",
                          HasSubstr("process 5 device 0 stream 7 launched 10: kernel k<1>(int)"),
                          HasSubstr("process 8 device 1 stream 7 launched 12: kernel k<1>(int)")));
  EXPECT_EQ(trace.calls[0].kind, SpanKind::launch);
  EXPECT_EQ(trace.captured, (Activities{Activity::kernels, Activity::copies, Activity::calls}));
}

TEST_F(Nsys, CountsMemoryKindsFromPageable) {
  const Trace trace = read(
      "INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1, 2, 0, 8, 1, 0, 2), (2, 3, 0, 8, 2, 2, 1),"
      "(3, 4, 0, 8, 1, 7, 2), (4, 5, 0, 8, 10, 2, 2)");
  std::vector<std::pair<CopyKind, HostMemory>> found;
  found.reserve(trace.copies.size());
  for (const Copy& copy : trace.copies) {
    found.emplace_back(copy.kind, copy.host_memory);
  }
  EXPECT_THAT(found, ElementsAre(std::pair(CopyKind::h2d, HostMemory::pageable),
                                 std::pair(CopyKind::d2h, HostMemory::pinned),
                                 std::pair(CopyKind::h2d, HostMemory::unknown),
                                 std::pair(CopyKind::p2p, HostMemory::none)));
}

TEST_F(Nsys, ReadsRangesMarksAndDomains) {
  const Trace trace = read(
      "INSERT INTO NVTX_EVENTS VALUES (10, 20, 59, NULL, 6, 3, 1), (1, NULL, 75, 'NCCL', NULL, 3, "
      "1),"
      "(2, NULL, 39, 'a thread', NULL, 3, 0), (15, NULL, 60, 'open', NULL, 3, 0),"
      "(30, NULL, 34, 'here', NULL, 3, 0)");
  EXPECT_THAT(test::event_lines(trace), ElementsAre("10 to 20 process 0 thread 3: range step",
                                                    "15 to 30 process 0 thread 3: range open",
                                                    "30 to 30 process 0 thread 3: mark here"));
  EXPECT_EQ(trace.names[test::ranges_in(trace)[0].domain], "NCCL");
  EXPECT_EQ(trace.captured, Activities{Activity::ranges});
}

TEST_F(Nsys, ReadsOsCallsButNotTheNoticesAmongThem) {
  const Trace trace = read(
      "CREATE TABLE OSRT_API (start, end, eventClass, globalTid, nameId);"
      "INSERT INTO OSRT_API VALUES (1, 1, 31, 3, 5), (2, 9, 27, 3, 5)");
  EXPECT_THAT(test::event_lines(trace), ElementsAre("2 to 9 process 0 thread 3: OS call poll"));
  EXPECT_EQ(trace.captured, Activities{Activity::os_calls});
}

TEST_F(Nsys, ClaimsOnlyWhatTheFileShows) {
  EXPECT_EQ(nsys_importer().read(database("CREATE TABLE StringIds (id, value)")).captured,
            Activities{});
  EXPECT_EQ(read(calls("(1, 2, 3, 1, 7)")).captured,
            (Activities{Activity::kernels, Activity::calls}));

  const std::string with_nvtx =
      kernels("(1, 2, 0, 0, 1)") +
      "INSERT INTO META_DATA_CAPTURE VALUES ('CAPTURE_EVENT_TYPE', 'NvtxEvents');";
  EXPECT_EQ(read(with_nvtx).captured,
            (Activities{Activity::kernels, Activity::copies, Activity::ranges}));
  EXPECT_EQ(read(with_nvtx + "INSERT INTO META_DATA_EXPORT VALUES "
                             "('EXPORT_PARAM_TABLES_TO_EXPORT', 'KERNEL')")
                .captured,
            Activities{Activity::kernels});
}

TEST_F(Nsys, LaunchesWithoutKernelsAndUntimedWorkAreLosses) {
  EXPECT_EQ(read(calls("(1, 2, 3, 1, 3)")).losses.at(0).cause,
            "the file has 1 launch call but no kernels");
  const Trace capturing = read("INSERT INTO StringIds VALUES (10, 'cudaStreamBeginCapture');" +
                               calls("(1, 2, 3, 1, 3), (3, 4, 3, 2, 10)"));
  EXPECT_EQ(capturing.losses.at(0).cause, "the file has 1 launch call but no kernels");
  EXPECT_EQ(read(kernels("(1, 2, 0, 0, 1), (5, 0, 0, 0, 2), (0, 0, 0, 0, 3)")).losses.at(0).cause,
            "2 GPU operations had no valid timestamps");
}

TEST_F(Nsys, TellsLostEventsFromHarmlessDiagnostics) {
  const auto losses = [&](const std::string& text) {
    return read("INSERT INTO DIAGNOSTIC_EVENT VALUES ('" + text + "')").losses;
  };
  for (const char* text :
       {"CUPTI dropped 70 records.", "Number of incomplete CUPTI events dropped: 10.",
        "Could not parse 3 CUPTI activity records.", "12 NVTX events were lost."}) {
    EXPECT_THAT(losses(text), ElementsAre(::testing::Field(&Problem::cause, HasSubstr(text))));
  }
  for (const char* text :
       {"Not all CUDA events might have been collected.", "No NVTX events collected.",
        "Number of incomplete CUPTI events dropped: 0.", "40 CPU samples were lost.",
        "4 CudaApi events were discarded because they were outside the time range."}) {
    EXPECT_THAT(losses(text), IsEmpty()) << text;
  }
}

TEST_F(Nsys, ACaptureRangeIsTheProfilerWindow) {
  const std::string work = kernels("(50, 60, 0, 0, 1)") + calls("(10, 20, 3, 1, 3)");
  const auto kernels_in_window = [](const Trace& trace) {
    const auto view = select_window(trace, {Window::Kind::profiler});
    return view ? std::optional(view->kernels.size()) : std::nullopt;
  };
  EXPECT_EQ(kernels_in_window(read(work)), std::nullopt);
  EXPECT_EQ(kernels_in_window(read(work + calls("(-5, 1, 3, 9, 8)"))), 1U);
  EXPECT_EQ(
      kernels_in_window(
          read(work + "INSERT INTO META_DATA_CAPTURE VALUES ('START_TRIGGER', 'CudaProfilerApi')")),
      1U);
}

TEST_F(Nsys, PeakMemoryNeedsACaptureFromLaunchAndEndsWithEachProcess) {
  const std::string memory =
      "INSERT INTO CUDA_GPU_MEMORY_USAGE_EVENTS VALUES (1, 0, 0, 100, 2, 0), (2, 0, 0, 9000, 1, 0),"
      "(3, 0, 0, 100, 2, 1), (4, 0, 0, 70, 2, 0), (5, 1 << 24, 0, 60, 2, 0);";
  const Trace trace = read(memory);
  EXPECT_TRUE(trace.captured.has(Activity::memory));
  EXPECT_EQ(find_metric("peak_gpu_memory")->measure(*select_window(trace, {})), 100);
  EXPECT_FALSE(read(memory + "INSERT INTO META_DATA_CAPTURE VALUES ('START_DELAY_MS', '500')")
                   .captured.has(Activity::memory));
}

TEST_F(Nsys, NamesTheGpuBehindEachProcessesDeviceNumber) {
  const std::string gpus =
      "INSERT INTO TARGET_INFO_GPU VALUES (0, 'Small', 0), (1, 'Large', 1);"
      "INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (5, 0, 1), (6, 0, 0);";
  const Trace one = read(gpus + kernels("(1, 2, 0, 5 << 24, 1)"));
  EXPECT_EQ(one.environment.gpu, "Large");
  EXPECT_EQ(one.kernels[0].device, 0U);

  const Trace two = read(gpus + kernels("(1, 2, 0, 5 << 24, 1), (2, 3, 0, 6 << 24, 1)"));
  EXPECT_EQ(two.environment.gpu, "Large + Small");
  EXPECT_EQ(two.kernels[0].device, 1U);
  EXPECT_EQ(two.kernels[1].device, 0U);
}

TEST_F(Nsys, ReadsVersionsButNotTheEnvironment) {
  const Trace trace = read(
      "CREATE TABLE TARGET_INFO_SYSTEM_ENV (name, value); INSERT INTO TARGET_INFO_SYSTEM_ENV VALUES"
      "('NvDriverVersion', '550.54.15'), ('CudaDriverVersion', '12040'), ('CpuDescription', "
      "'unknown'),"
      "('DeviceEnvironment', 'TOKEN=hunter2');" +
      kernels("(1, 2, 0, 0, 1)"));
  EXPECT_EQ(trace.environment, (Environment{.driver = "550.54.15", .cuda = "12.4"}));
  EXPECT_EQ(read_file(exported(trace)).find("hunter2"), std::string::npos);
}

TEST_F(Nsys, SaysWhichCellIsWrong) {
  const auto error = [&](const std::string& sql) { return test::error_of([&] { read(sql); }); };
  EXPECT_THAT(error(kernels("(1, NULL, 0, 0, 1)")), HasSubstr("KERNEL, a row's 'end' is missing"));
  EXPECT_THAT(error(kernels("('soon', 2, 0, 0, 1)")), HasSubstr("'start' is not an integer"));
  EXPECT_THAT(error(kernels("(1, 1 << 62, 0, 0, 1)")), HasSubstr("'end' is not a possible time"));
  EXPECT_THAT(error(calls("(1, 2, 3, 1, 99)")),
              HasSubstr("name 99 is missing from table StringIds"));
  EXPECT_THAT(error("INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1, 2, 0, -8, 1, 0, 2)"),
              HasSubstr("'bytes' is negative"));
  EXPECT_THAT(error(kernels("(1, 2, 0, 0, 1)") +
                    "ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN demangledName"),
              HasSubstr("has no column 'demangledName'"));
}

TEST_F(Nsys, MigrationsHaveTheirDirectionAndBatchesTheirCount) {
  const Trace trace = read(
      "ALTER TABLE CUPTI_ACTIVITY_KIND_MEMCPY ADD copyCount;"
      "INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1, 2, 0, 8, 11, NULL, NULL, NULL),"
      "(2, 3, 0, 8, 12, 4, 4, 0), (3, 4, 0, 8, 13, 4, 4, 1), (4, 5, 0, 8, 0, 1, 2, 40)");
  const auto is = [](CopyKind kind, HostMemory memory, std::uint32_t count) {
    return testing::AllOf(testing::Field(&Copy::kind, kind),
                          testing::Field(&Copy::host_memory, memory),
                          testing::Field(&Copy::count, count));
  };
  EXPECT_THAT(trace.copies, ElementsAre(is(CopyKind::h2d, HostMemory::none, 1),
                                        is(CopyKind::d2h, HostMemory::none, 1),
                                        is(CopyKind::p2p, HostMemory::none, 1),
                                        is(CopyKind::h2d, HostMemory::pinned, 40)));
}

TEST_F(Nsys, ALaunchLacksItsKernelUnlessItFailed) {
  const auto losses = [&](const std::string& status) {
    return read("ALTER TABLE CUPTI_ACTIVITY_KIND_RUNTIME ADD returnValue;" +
                kernels("(50, 60, 0, 0, 1), (70, 80, 0, 0, 3)") +
                calls("(1, 2, 3, 1, 3, 0), (3, 4, 3, 2, 3, " + status + "), (5, 6, 3, 3, 3, 0)"))
        .losses;
  };
  EXPECT_EQ(losses("0").at(0).cause, "the file lacks the kernels of 1 of its 3 launch calls");
  EXPECT_THAT(losses("701"), IsEmpty());
}

TEST_F(Nsys, AKernelCannotOutlastTheNextOfItsStream) {
  EXPECT_THAT(read(kernels("(1, 9000000, 0, 0, 1), (5, 9, 0, 0, 2)")).losses.at(0).cause,
              HasSubstr("outlasted later work"));
}

}  // namespace
}  // namespace perfgate
