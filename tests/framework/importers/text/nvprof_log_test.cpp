#include "framework/base/text.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

const std::string k_timeline = R"log(the program's own output, with a comma
==7== Profiling result:
"Start","Duration","Grid X","Block X","Static SMem","Size","SrcMemType","Device","Stream","Name"
ms,us,,,KB,KB,,,,
1.5,2.25,,,,0.035156,"Pinned","Example GPU (1)","7","[CUDA memcpy HtoD]"
2.5,3.5,40,128,1.5,,,"Example GPU (1)","9","add<int, 2>(int*, int) [1099]"
3.5,1,,,,4,,"Example GPU (1)","7","[CUDA memset]"
4.5,1,,,,,,,,"cudaDeviceSynchronize"
)log";

Trace nvprof_log(const std::string& text) {
  return import_text(nvprof_log_importer(), text);
}

TEST(NvprofLog, ScalesEachColumnByItsUnit) {
  const Trace trace = nvprof_log(k_timeline);
  ASSERT_EQ(trace.kernels.size(), 1U);
  const Kernel& kernel = trace.kernels[0];
  EXPECT_EQ(trace.names[kernel.name], "add<int, 2>(int*, int)");
  EXPECT_EQ(kernel.time, (Interval{Nanos(2'500'000), Nanos(2'503'500)}));
  EXPECT_EQ(std::tuple(kernel.process, kernel.device, kernel.stream, kernel.correlation),
            std::tuple(7U, 1U, 9U, 1099U));
  EXPECT_EQ(trace.shapes[kernel.shape].static_shared, 1536U);
  EXPECT_EQ(trace.copies.at(0).bytes, 36U);
  EXPECT_EQ(trace.copies.at(0).host_memory, HostMemory::pinned);
  EXPECT_EQ(trace.memsets.at(0).bytes, 4096U);
  EXPECT_EQ(trace.environment.gpu, "Example GPU");
  EXPECT_FALSE(trace.captured.has(Activity::calls));
}

TEST(NvprofLog, MigrationsAreCopiesAndNoDirectionIsGuessed) {
  const Trace trace = nvprof_log(R"log("Start","Duration","Size","Device","Unified Memory","Name"
ms,us,KB,,KB,
1,5,,"GPU (0)",64,"[Unified Memory Memcpy HtoD]"
2,5,,"GPU (0)",3,"[Unified Memory GPU page faults]"
3,5,,"GPU (0)",4,"[Unified Memory Memcpy DtoH]"
4,5,,"GPU (0)",,"[Unified Memory Memcpy DtoD]"
5,5,1,"GPU (0)",,"[CUDA memcpy Unknown]"
)log");
  std::vector<std::pair<CopyKind, std::optional<std::uint64_t>>> copies;
  copies.reserve(trace.copies.size());
  for (const Copy& copy : trace.copies) {
    copies.emplace_back(copy.kind, copy.bytes);
  }
  EXPECT_THAT(copies, ElementsAre(Pair(CopyKind::h2d, 65'536), Pair(CopyKind::d2h, 4096),
                                  Pair(CopyKind::p2p, std::nullopt), Pair(CopyKind::other, 1024)));
}

TEST(NvprofLog, AKernelCannotOutlastTheNextOfItsStream) {
  const auto losses = [](const std::string& row) { return nvprof_log(k_timeline + row).losses; };
  EXPECT_THAT(losses(R"row(2.0,400,1,1,0,,,"Example GPU (1)","9","k() [1098]")row"), IsEmpty());
  EXPECT_THAT(losses(R"row(2.0,9000,1,1,0,,,"Example GPU (1)","9","k() [1098]")row").at(0).cause,
              HasSubstr("outlasted later work"));
}

TEST(NvprofLog, ReadsWhatWindowsAndSpreadsheetsSave) {
  const Trace clean = nvprof_log(k_timeline);
  EXPECT_EQ(nvprof_log(replace_all(k_timeline, "\n", "\r\n")), clean);
  std::string continental = replace_all(replace_all(k_timeline, ",", ";"), "; ", ", ");
  EXPECT_EQ(nvprof_log(replace_all(continental, ".", ",") + ";;;\n"), clean);
}

TEST(NvprofLog, ReadsHeadingsThatWereSpeltOut) {
  EXPECT_EQ(nvprof_log(replace_all(k_timeline, "SrcMemType", "Src Mem Type")),
            nvprof_log(k_timeline));
}

TEST(NvprofLog, RefusesAMarkThatMaySeparateThousands) {
  const auto error_with = [](const char* separator, const char* from, const char* to) {
    return error_of(
        [&] { nvprof_log(replace_all(replace_all(k_timeline, ",", separator), from, to)); });
  };
  EXPECT_THAT(error_with(";", ";40;", ";4.096;"),
              HasSubstr(":6: the '.' in '4.096' under 'Grid X' is ambiguous | use the file as"));
  EXPECT_THAT(error_with(",", ",40,", ",4.000,"), HasSubstr("ambiguous"));
  EXPECT_THAT(error_with(";", "2.25", "2.250"), HasSubstr("ambiguous"));
  EXPECT_THAT(error_with("\t", "2.25", "2,250"), HasSubstr("ambiguous"));
  EXPECT_THAT(error_with(",", ",40,", ",40.5,"), HasSubstr("not a valid number"));
  EXPECT_EQ(error_with(";", "2.25", "2,250"), "no error");
  EXPECT_EQ(error_with("\t", "2.25", "2.250"), "no error");
}

TEST(NvprofLog, RefusesACounterThatIsNoMeasurement) {
  for (const std::string value : {"Low (x)", "Low (99999999999)", "1e308GB/s"}) {
    const std::string log = "Device,Kernel,Invocations,Metric Name,Min,Max,Avg\nGPU (0),k,1,m,1,1,";
    EXPECT_THAT(error_of([&] { nvprof_log(log + value); }), HasSubstr("not a valid number"));
  }
}

TEST(NvprofLog, JoinsTheTablesOfSeveralProcesses) {
  const std::string second = k_timeline.substr(k_timeline.find("==7=="));
  const Trace trace =
      nvprof_log(k_timeline + replace_all(replace_all(second, "=7=", "=8="), "ms,us", "s,ms"));
  ASSERT_EQ(trace.kernels.size(), 2U);
  EXPECT_EQ(trace.kernels[1].process, 8U);
  EXPECT_EQ(trace.kernels[1].time.duration(), Nanos(3'500'000));
}

TEST(NvprofLog, TakesItsWarningOfLostRecordsForALoss) {
  EXPECT_EQ(
      nvprof_log("==7== Warning: 4 records have invalid timestamps\n" + k_timeline).losses.size(),
      1U);
}

TEST(NvprofLog, NeverDropsARowThatMovedBytes) {
  EXPECT_THAT(
      error_of([] { nvprof_log(replace_all(k_timeline, "CUDA memcpy", "CUDA\u00a0memcpy")); }),
      HasSubstr(":5: '[CUDA\u00a0memcpy HtoD]' has a size, but is neither a copy nor a memset"));
}

TEST(NvprofLog, RefusesWhatIsCutShortOrHasOnlyTotals) {
  const auto error_for = [](const std::string& text) {
    return error_of([&] { nvprof_log(text); });
  };
  EXPECT_THAT(error_for(k_timeline.substr(0, k_timeline.find("[1099"))),
              HasSubstr("file:6: this row is cut short"));
  EXPECT_THAT(error_for(k_timeline.substr(0, k_timeline.find("1.5,"))),
              HasSubstr("cut short after its header"));
  EXPECT_THAT(error_for(replace_all(k_timeline, "3.5,40", "x,40")),
              HasSubstr("'x' under 'Duration'"));
  EXPECT_THAT(error_for("==7== Profiling result:\n\"Type\",\"Time(%)\",\"Time\",\"Calls\"\n"),
              HasSubstr("--print-gpu-trace"));
}

TEST(NvprofLog, DoesNotLetAKernelVanishWhoseOnlyCounterOverflowed) {
  const Trace trace =
      nvprof_log(R"log("Device","Kernel","Invocations","Metric Name","Min","Max","Avg"
"GPU (0)","small",2,"gld_transactions",1,1,1
"GPU (0)","large",2,"gld_transactions",<OVERFLOW>,<OVERFLOW>,<OVERFLOW>)log");
  EXPECT_EQ(trace.losses.at(0).cause, "nvprof could read no counter of large");
}

TEST(NvprofLog, GivesCountersTheirUnits) {
  const Trace trace =
      nvprof_log(R"log("Device","Kernel","Invocations","Metric Name","Min","Max","Avg"
"GPU (0)","k",2,"gld_throughput",512.0B/s,3.0KB/s,1.5KB/s
"GPU (0)","k",2,"branch_efficiency",99.0%,100.0%,99.5%
"GPU (0)","k",2,"l2_utilization","Idle (0)","Max (10)","Mid (5)"
"GPU (0)","k",2,"ipc",<OVERFLOW>,<OVERFLOW>,<OVERFLOW>)log");
  EXPECT_EQ(trace.captured, Activities{Activity::counters});
  EXPECT_THAT(trace.counters,
              ElementsAre(KernelCounter{1, 0, "gld_throughput", "B/s", 2, 512, 3072, 1536},
                          KernelCounter{1, 0, "branch_efficiency", "%", 2, 99, 100, 99.5},
                          KernelCounter{1, 0, "l2_utilization", "level", 2, 0, 10, 5}));
}

TEST_F(TextCorpus, NvprofLogsGiveTheirFigures) {
  for (const char* name : {"nvprof-csv/gpucachesim-vectoradd-gputrace.txt",
                           "nvprof-csv/magus-asianoption-gputrace.csv"}) {
    const Trace trace = import(nvprof_log_importer(), name);
    const TraceView all = select_window(trace, {}).value();
    const auto value = [&](const char* metric) {
      return find_metric(metric)->measure(all).value();
    };
    const nlohmann::json& figures = expected[name];
    EXPECT_EQ(value("kernel_count"), figures["kernel_count"]);
    EXPECT_EQ(value("kernel_time"), figures["kernel_time_ns"]);
    EXPECT_EQ(value("h2d_bytes"), figures["memcpy"]["h2d"]["bytes"]);
    EXPECT_EQ(value("d2h_bytes"), figures["memcpy"]["d2h"]["bytes"]);
    EXPECT_EQ(value("gpu_busy_time"), figures["gpu_busy_ns"]["0"]);
    EXPECT_EQ(value("wall_time"), figures["gpu_span_ns"]["0"]);
    EXPECT_EQ(trace.names[trace.kernels.at(0).name],
              figures["top_kernel"]["name"].get<std::string>());
  }
  const char* name = "nvprof-csv/magus-asianoption-metrics.csv";
  const Trace trace = import(nvprof_log_importer(), name);
  std::map<std::string, int> counts;
  for (const KernelCounter& counter : trace.counters) {
    const std::string& kernel = trace.names[counter.kernel];
    ++counts[kernel];
    if (const nlohmann::json& means = expected[name]["kernels"][kernel]["avg"];
        means.contains(counter.metric)) {
      const std::string text = means[counter.metric];
      if (counter.unit == "level") {
        EXPECT_THAT(text, HasSubstr("(" + std::to_string(static_cast<int>(counter.mean)) + ")"));
      } else if (counter.unit == "B/s") {
        const std::string size = replace_all(replace_all(text, "B/s", "iB"), "0iB", "0B");
        EXPECT_NEAR(counter.mean, parse_quantity(size).value, 0.001) << text;
      } else {
        EXPECT_DOUBLE_EQ(counter.mean, std::stod(text));
      }
    }
  }
  EXPECT_THAT(counts,
              ::testing::AllOf(::testing::SizeIs(3), ::testing::Each(Pair(::testing::_, 120))));
}

}  // namespace
}  // namespace perfgate::test
