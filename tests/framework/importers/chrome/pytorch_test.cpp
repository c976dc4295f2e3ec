#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/framework/importers/chrome/files.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

Trace import_events(const std::vector<std::string>& events, const std::string& rest = "") {
  return import_json(kineto_file(fmt::format("{}", fmt::join(events, ",")), rest));
}

template <typename Event>
std::vector<std::string> names_of(const Trace& trace, const std::vector<Event>& events) {
  std::vector<std::string> names;
  names.reserve(events.size());
  for (const Event& event : events) {
    names.push_back(trace.names[event.name]);
  }
  return names;
}

TEST(PyTorch, ReadsAKernelWithKeysInAnyOrderAndTheBaseTimeLast) {
  const Trace trace =
      import_events({R"({"args": {"device": 1, "stream": 7, "grid": [4, 2, 1], "block": [32, 1, 1],
           "registers per thread": 20, "shared memory": 64}, "dur": 3.136, "ts": 1419247333430.849,
           "tid": 9, "pid": 0, "name": "gemm", "cat": "kernel", "ph": "X"})",
                     slice("gpu_user_annotation", "step"), slice("cuda_sync", "Stream Sync")},
                    R"(, "baseTimeNanoseconds": 1751410836000000000, "cuda_driver_version": 12090,
         "deviceProperties": [{"id": 0, "name": "Idle"}, {"id": 1, "name": "Busy"}])");
  ASSERT_THAT(names_of(trace, trace.kernels), ElementsAre("gemm"));
  const Kernel& kernel = trace.kernels[0];
  EXPECT_EQ(kernel.time.start, 1'752'830'083'333'430'849ns);
  EXPECT_EQ(kernel.time.duration(), 3136ns);
  EXPECT_EQ(kernel.stream, 7);
  EXPECT_EQ(trace.shapes[kernel.shape], (LaunchShape{{4, 2, 1}, {32, 1, 1}, 20, 64, 0}));
  EXPECT_EQ(trace.environment, (Environment{.gpu = "Busy", .cuda = "12.9"}));
  EXPECT_TRUE(ranges_in(trace).empty());
}

TEST(PyTorch, ReadsTheOldestSpellingsInABareArray) {
  const Trace trace = import_json(
      "[" +
      slice("Kernel", "k", R"("pid": 2, "tid": "stream 7", "dur": 0, "args": {"correlation": 3})") +
      "," + slice("Runtime", "cudaLaunchKernel", R"("tid": "25", "args": {"correlation": 3})") +
      "," + slice("Memset", "Memset (Device)", R"("args": {"bytes": 8})") + "]");
  EXPECT_EQ(static_cast<const Operation&>(trace.kernels.at(0)),
            (Operation{{5us, 5us}, 10, 2, 7, 0, 3, 0}));
  EXPECT_EQ(trace.calls.at(0).thread, 25);
  EXPECT_EQ(trace.memsets.at(0).bytes, 8);
}

TEST(PyTorch, ACopysNameGivesItsDirectionAndHostMemory) {
  for (const auto& [name, kind, memory] :
       std::vector<std::tuple<std::string, CopyKind, HostMemory>>{
           {"Memcpy HtoD (Pageable -> Device)", CopyKind::h2d, HostMemory::pageable},
           {"Memcpy AtoH (Array -> Pinned)", CopyKind::d2h, HostMemory::pinned},
           {"Memcpy HtoD (Managed -> Device)", CopyKind::h2d, HostMemory::none},
           {"Memcpy HtoD (Unknown -> Device)", CopyKind::h2d, HostMemory::unknown},
           {"Memcpy DtoH", CopyKind::d2h, HostMemory::unknown},
           {"Memcpy HtoH (Pinned -> Pageable)", CopyKind::other, HostMemory::pageable},
           {"Memcpy PtoP (Device -> Device)", CopyKind::p2p, HostMemory::none}}) {
    const Copy copy = import_events({slice("gpu_memcpy", name)}).copies.at(0);
    EXPECT_EQ(copy.kind, kind) << name;
    EXPECT_EQ(copy.host_memory, memory) << name;
    EXPECT_EQ(copy.bytes, std::nullopt);
  }
}

TEST(PyTorch, AnnotationsOfEveryAgeBecomeRangesAndOperatorsAreNotKept) {
  const Trace trace = import_events(
      {slice("user_annotation", "a::b"), slice("cpu_op", "ProfilerStep#2"),
       slice("cpu_op", "Optimizer.step#SGD.step"), slice("Operator", "enumerate(DataLoader)#next"),
       slice("Operator", "forward"), slice("Operator", "aten::add"),
       slice("Operator", "AddBackward0"), slice("cpu_op", "triton_fused_0"),
       slice("python_function", "train.py(1): main")});
  EXPECT_THAT(names_of(trace, ranges_in(trace)),
              ElementsAre("a::b", "ProfilerStep#2", "Optimizer.step#SGD.step",
                          "enumerate(DataLoader)#next", "forward"));
  EXPECT_EQ(trace.names.size(), 1 + ranges_in(trace).size());
}

TEST(PyTorch, ACallInsideAnotherWithItsIdIsListedOnce) {
  const Trace trace = import_events(
      {slice("cuda_driver", "cuStreamSynchronize",
             R"("ts": 6, "dur": 1, "args": {"correlation": 4})"),
       slice("cuda_runtime", "cudaStreamSynchronize_ptsz", R"("args": {"correlation": 4})"),
       slice("cuda_runtime", "cudaMalloc", R"("ts": 8)"),
       slice("cuda_runtime", "cudaFree", R"("ts": 9)")});
  EXPECT_THAT(names_of(trace, trace.calls),
              ElementsAre("cudaStreamSynchronize", "cudaMalloc", "cudaFree"));
  EXPECT_EQ(trace.calls.at(0).kind, SpanKind::sync);
}

TEST(PyTorch, WorkBelongsToTheProcessThatLaunchedIt) {
  const auto owned_by = [](ProcessId process) { return Field(&Kernel::process, process); };
  EXPECT_THAT(
      import_events({slice("user_annotation", "a"), slice("kernel", "k", R"("pid": 0)")}).kernels,
      ElementsAre(owned_by(10)));
  const Trace merged =
      import_events({slice("cuda_runtime", "cudaLaunchKernel", R"("args": {"correlation": 1})"),
                     slice("cuda_runtime", "cudaLaunchKernel",
                           R"("pid": 20, "ts": 50, "args": {"correlation": 1})"),
                     slice("kernel", "k", R"("pid": 0, "ts": 40, "args": {"correlation": 1})"),
                     slice("kernel", "k", R"("pid": 1, "ts": 60, "args": {"correlation": 1})"),
                     slice("kernel", "k", R"("pid": 1, "ts": 70)")});
  EXPECT_THAT(merged.kernels, ElementsAre(owned_by(10), owned_by(20), owned_by(20)));
}

TEST(PyTorch, MemoryFollowsTheReservedTotalOfCudaDevices) {
  const auto memory = [](int time, int type, const char* total) {
    return fmt::format(R"({{"ph": "i", "name": "[memory]", "pid": 10, "ts": {},
        "args": {{"Device Type": {}, "Device Id": 1, "Bytes": 4{}}}}})",
                       time, type, total);
  };
  const Trace trace = import_events(
      {slice("cpu_op", "aten::empty"), memory(3, 1, R"(, "Total Reserved": 60)"),
       memory(1, 1, R"(, "Total Reserved": 100)"), memory(2, 1, R"(, "Total Reserved": 100)"),
       memory(4, 0, R"(, "Total Reserved": 0)")});
  EXPECT_THAT(trace.memory,
              ElementsAre(MemoryChange{1us, 10, 1, 100}, MemoryChange{3us, 10, 1, -40}));
  EXPECT_TRUE(trace.captured.has(Activity::memory));
  EXPECT_EQ(import_events({slice("cpu_op", "aten::empty"), memory(1, 1, "")}).captured,
            (Activities{Activity::kernels, Activity::copies, Activity::ranges}));
}

TEST(PyTorch, CallsAndRangesAreCapturedOnlyWhereTheFileShowsThem) {
  EXPECT_EQ(import_events({slice("kernel", "k"), slice("cuda_runtime", "hipMalloc")}).captured,
            (Activities{Activity::kernels, Activity::copies}));
  EXPECT_TRUE(import_events({slice("cuda_runtime", "cudaFree")}).captured.has(Activity::calls));
}

TEST(PyTorch, SignsOfLostRecordsAreLosses) {
  const auto loss = [](const char* words) {
    return ElementsAre(Field(&Problem::cause, HasSubstr(words)));
  };
  const std::string launch = slice("cuda_runtime", "cudaLaunchKernel");
  EXPECT_THAT(import_events({launch}).losses, loss("1 launch call but no kernel"));
  EXPECT_THAT(import_events({slice("cuda_runtime", "cudaGraphLaunch")}).losses,
              loss("but no kernel"));
  EXPECT_THAT(import_events({slice("kernel", "k", R"("dur": -4)")}).losses,
              loss("no valid timestamps"));
  const auto logged = [](const std::string& log) {
    return import_events({slice("kernel", "k")}, ", " + log).losses;
  };
  EXPECT_THAT(logged(R"("INFO": ["GPU stopped early? = 1", "Exceeded max GPU buffer count"])"),
              loss("stopped early"));
  EXPECT_THAT(logged(R"("INFO": ["CUPTI stopped early? = 1"])"), loss("stopped early"));
  EXPECT_THAT(logged(R"("WARNING": ["Api.cpp:1] Dropped 9 activity records"])"), loss("dropped"));
  EXPECT_THAT(logged(R"("WARNING": ["CUDA profiler activities will be missing"])"), loss("CUPTI"));
  EXPECT_THAT(import_events({launch, slice("cuda_runtime", "cudaStreamBeginCapture")},
                            R"(, "INFO": ["GPU stopped early? = 0"])")
                  .losses,
              ElementsAre());
}

TEST(PyTorch, WorkWithoutAValidTimeIsRefused) {
  for (const char* fault : {R"("ts": null)", R"("dur": nan)", R"("ph": "B")", R"("ts": 1e25)"}) {
    EXPECT_THAT(import_error(kineto_file(slice("kernel", "k", fault))), HasSubstr(": an event "))
        << fault;
  }
  EXPECT_THAT(import_error(kineto_file(slice("kernel", "k", R"("ts": 4e15)"),
                                       R"(, "baseTimeNanoseconds": 4e18)")),
              HasSubstr("out of range"));
}

TEST(PyTorch, AnotherToolsTraceIsNotReadAsARunWithoutKernels) {
  for (const std::string& file : {kineto_file(slice("compiler", "Frontend")), kineto_file("")}) {
    EXPECT_THAT(import_error(file), HasSubstr("no events of the PyTorch profiler"));
  }
}

TEST(PyTorch, AnotherToolsTraceIsRefusedThoughItSharesCategories) {
  const std::string kernel = slice("Kernel", "k", R"("args": {"stream": "3", "grid_x": "1"})");
  for (const std::string& file :
       {"[" + slice("Session", "model_run") + "," + kernel + "]",
        R"({"traceEvents": [)" + slice("kernel", "k") + "," + slice("async", "task") + "]}",
        R"({"schemaVersion": "1.0.2", "deviceProperties": [{"id": 0}], "traceEvents": [)" + kernel +
            "]}"}) {
    EXPECT_THAT(import_error(file), HasSubstr("no events of the PyTorch profiler")) << file;
  }
}

TEST(PyTorch, CuspyDescribesACopyInItsArguments) {
  for (const auto& [arguments, kind, memory] :
       std::vector<std::tuple<std::string, CopyKind, HostMemory>>{
           {R"("HtoD", "src kind": "pinned", "dst kind": "device")", CopyKind::h2d,
            HostMemory::pinned},
           {R"("AtoH", "src kind": "array", "dst kind": "pageable")", CopyKind::d2h,
            HostMemory::pageable},
           {R"("PtoP", "src kind": "device", "dst kind": "device")", CopyKind::p2p,
            HostMemory::none},
           {R"(0, "src kind": 3, "dst kind": 2)", CopyKind::d2h, HostMemory::pinned},
           {R"(9, "src kind": "pinned", "dst kind": "pinned")", CopyKind::other,
            HostMemory::pinned},
           {"0", CopyKind::other, HostMemory::unknown}}) {
    const std::string rest = R"("args": {"copy kind": )" + arguments + "}";
    const Copy copy = import_events({slice("gpu_memcpy", "Memcpy", rest)}).copies.at(0);
    EXPECT_EQ(std::pair(copy.kind, copy.host_memory), std::pair(kind, memory)) << arguments;
  }
}

TEST(PyTorch, KernelsAreCheckedAgainstLaunchesAndEachOther) {
  const auto losses = [](const std::string& second) {
    return import_events(
               {slice("cuda_runtime", "cudaLaunchKernel", R"("args": {"correlation": 1})"),
                slice("kernel", "k", R"("dur": 9000, "args": {"correlation": 1})"), second},
               R"(, "baseTimeNanoseconds": 1700000000000000000)")
        .losses;
  };
  const auto loss = [](const char* words) {
    return ElementsAre(Field(&Problem::cause, HasSubstr(words)));
  };
  EXPECT_THAT(
      losses(slice("cuda_runtime", "cudaLaunchKernel", R"("ts": 9, "args": {"correlation": 2})")),
      loss("1 of its 2 launch calls"));
  EXPECT_THAT(losses(slice("kernel", "k", R"("ts": 9)")), loss("outlasted later work"));
  EXPECT_THAT(losses(slice("kernel", "k", R"("ts": 0, "dur": 0)")), loss("no valid timestamps"));
  EXPECT_THAT(
      losses(slice("kernel", "k", R"("ts": 9, "args": {"stream": 11, "original_stream": 4})")),
      ElementsAre());
}

}  // namespace
}  // namespace perfgate::test
