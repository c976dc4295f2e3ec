#include "probes/cupti/decode.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>

#include "framework/formats/spool/spool.hpp"
#include "framework/system/process.hpp"
#include "probes/cupti/calls.hpp"
#include "probes/spool/file.hpp"
#include "probes/spool/writer.hpp"

namespace perfgate::probe {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// What the runner reads back after `workload` has run in a process of its own.
Trace recorded(const std::function<void(Decoder&)>& workload) {
  const TemporaryFolder folder;
  const pid_t child = ::fork();
  if (child == 0) {
    set_spool_folder(folder.path().c_str());
    Decoder decoder;
    workload(decoder);
    decoder.report_untimed();
    ::_exit(0);
  }
  EXPECT_EQ(wait_for(child), 0);
  return read_spool(folder.path(), Nanos(now()));
}

template <typename Record>
const CUpti_Activity& as_activity(const Record& record) {
  return reinterpret_cast<const CUpti_Activity&>(record);
}

CUpti_ActivityKernel9 kernel_record(std::uint32_t correlation) {
  CUpti_ActivityKernel9 record{};
  record.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  record.name = "_Z4gemmv";
  record.start = now();
  record.end = record.start + 1500;
  record.correlationId = correlation;
  return record;
}

/// Plays CUPTI's part in one call of cuLaunchKernel; `inside` runs between entry and exit.
void launch_call(std::uint32_t correlation, CUresult result, const std::function<void()>& inside) {
  constexpr CUpti_CallbackId id = CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel;
  write(wire::Name{id}, "cuLaunchKernel");
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER, .correlationId = correlation};
  on_call(CUPTI_CB_DOMAIN_DRIVER_API, id, data, nullptr);
  inside();
  data.callbackSite = CUPTI_API_EXIT;
  data.functionReturnValue = &result;
  on_call(CUPTI_CB_DOMAIN_DRIVER_API, id, data, nullptr);
}

TEST(CuptiRecords, AKernelKeepsEveryFieldAndFindsItsLaunch) {
  const Trace trace = recorded([](Decoder& decoder) {
    launch_call(9, CUDA_SUCCESS, [] {});
    CUpti_ActivityKernel9 record = kernel_record(9);
    record.deviceId = 2;
    record.streamId = 7;
    record.gridX = 2'147'483'647;
    record.gridY = 2;
    record.gridZ = 3;
    record.blockX = 1024;
    record.blockY = 4;
    record.blockZ = 5;
    record.registersPerThread = 255;
    record.staticSharedMemory = 1024;
    record.dynamicSharedMemory = 200'000;
    record.graphId = 6;
    record.graphNodeId = (std::uint64_t{6} << 32U) + 11;
    decoder.decode(as_activity(record));
  });
  EXPECT_THAT(trace.losses, IsEmpty());
  ASSERT_EQ(trace.kernels.size(), 1U);
  const Kernel& kernel = trace.kernels[0];
  EXPECT_EQ(trace.names[kernel.name], "_Z4gemmv");
  EXPECT_EQ(kernel.time.duration(), Nanos(1500));
  EXPECT_EQ(trace.shapes[kernel.shape],
            (LaunchShape{{2'147'483'647, 2, 3}, {1024, 4, 5}, 255, 1024, 200'000}));
  EXPECT_EQ(std::tuple(kernel.device, kernel.stream, kernel.graph, kernel.graph_node),
            std::tuple(2U, 7U, 6U, 11U));
  EXPECT_EQ(trace.calls.at(kernel.launch).kind, SpanKind::launch);
}

TEST(CuptiRecords, CopiesKeepTheirDirectionAndHostMemory) {
  const Trace trace = recorded([](Decoder& decoder) {
    CUpti_ActivityMemcpy5 upload{.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                                 .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                                 .srcKind = CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE,
                                 .dstKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
                                 .bytes = 5'000'000'000,
                                 .start = 10,
                                 .end = 20};
    decoder.decode(as_activity(upload));
    CUpti_ActivityMemcpyPtoP4 peer{.kind = CUPTI_ACTIVITY_KIND_MEMCPY2,
                                   .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_PTOP,
                                   .bytes = 64,
                                   .start = 30,
                                   .end = 40};
    decoder.decode(as_activity(peer));
  });
  ASSERT_EQ(trace.copies.size(), 2U);
  EXPECT_EQ(trace.copies[0].kind, CopyKind::h2d);
  EXPECT_EQ(trace.copies[0].host_memory, HostMemory::pageable);
  EXPECT_EQ(trace.copies[0].bytes, 5'000'000'000);
  EXPECT_EQ(trace.copies[1].kind, CopyKind::p2p);
}

TEST(CuptiRecords, ABatchCountsAsItsCopiesWhereCuptiSaysHowMany) {
  struct Batch : CUpti_ActivityMemcpy5 {
    std::uint64_t count = 64;
  };
  for (const auto& [version, count] : {std::pair(24U, 1U), {130'001U, 64U}}) {
    const Trace trace = recorded([version](Decoder& decoder) {
      decoder.start(version, {});
      decoder.decode(
          as_activity(Batch{{.kind = CUPTI_ACTIVITY_KIND_MEMCPY, .start = 1, .end = 2}}));
    });
    EXPECT_EQ(trace.copies.at(0).count, count);
  }
}

TEST(CuptiRecords, AMigrationIsACopyInItsDirection) {
  const Trace trace = recorded([](Decoder& decoder) {
    for (const auto kind : {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD}) {
      decoder.decode(as_activity(CUpti_ActivityUnifiedMemoryCounter2{
          CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER, kind, 4096, 10, 20, 0, 1, 2}));
    }
  });
  const auto copy = [&](CopyKind kind, DeviceId device) {
    return Copy{
        {{Nanos(10), Nanos(20)}, trace.copies.at(0).process, device}, kind, HostMemory::none, 4096};
  };
  EXPECT_THAT(trace.copies, testing::ElementsAre(copy(CopyKind::h2d, 2), copy(CopyKind::d2h, 1),
                                                 copy(CopyKind::p2p, 1)));
}

TEST(CuptiRecords, GiveTheMemoryThatADeviceReallyHolds) {
  const auto held = [](CUpti_ActivityMemoryKind kind, std::uint64_t bytes,
                       CUpti_ActivityMemoryPoolType pool = {}) {
    const Trace trace = recorded([&](Decoder& decoder) {
      decoder.decode(as_activity(CUpti_ActivityMemory3{
          .kind = CUPTI_ACTIVITY_KIND_MEMORY2,
          .memoryOperationType = CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION,
          .memoryKind = kind,
          .address = 0x3'0200'0000,
          .bytes = bytes,
          .memoryPoolConfig = {.memoryPoolType = pool, .pool = {.size = 1U << 25U}}}));
    });
    return trace.memory.empty() ? 0 : trace.memory.front().bytes;
  };
  EXPECT_EQ(held(CUPTI_ACTIVITY_MEMORY_KIND_DEVICE, 4096), 4096);
  EXPECT_EQ(held(CUPTI_ACTIVITY_MEMORY_KIND_PINNED, 4096), 0);
  EXPECT_EQ(held(CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC, 4096), 0);
  EXPECT_EQ(held(CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC, 1U << 29U), 1 << 29);
  EXPECT_EQ(held(CUPTI_ACTIVITY_MEMORY_KIND_DEVICE, 1, CUPTI_ACTIVITY_MEMORY_POOL_TYPE_LOCAL),
            1 << 25);
  EXPECT_EQ(held(CUPTI_ACTIVITY_MEMORY_KIND_DEVICE, 1, CUPTI_ACTIVITY_MEMORY_POOL_TYPE_IMPORTED),
            0);
}

TEST(CuptiRecords, WorkWithoutTimestampsIsALoss) {
  const Trace trace = recorded([](Decoder& decoder) {
    CUpti_ActivityKernel9 record = kernel_record(1);
    record.start = record.end = 0;
    decoder.decode(as_activity(record));
  });
  EXPECT_THAT(trace.kernels, IsEmpty());
  ASSERT_EQ(trace.losses.size(), 1U);
  EXPECT_THAT(trace.losses[0].cause, HasSubstr("1 GPU operation had no timestamps"));
}

TEST(CuptiCalls, ALaunchWithoutItsKernelIsALoss) {
  EXPECT_EQ(recorded([](Decoder&) { launch_call(1, CUDA_SUCCESS, [] {}); }).losses.size(), 1U);
}

TEST(CuptiCalls, FailedAndCapturedLaunchesOweNoKernel) {
  const Trace trace = recorded([](Decoder&) {
    launch_call(1, CUDA_ERROR_INVALID_VALUE, [] {});
    launch_call(2, CUDA_SUCCESS, [] { on_graph_node_created({}, {}); });
  });
  EXPECT_EQ(trace.calls.size(), 2U);
  EXPECT_THAT(trace.losses, IsEmpty());
}

TEST(CuptiCalls, ACallInsideAnotherIsNotListed) {
  const Trace trace = recorded([](Decoder& decoder) {
    launch_call(1, CUDA_SUCCESS, [] { launch_call(1, CUDA_SUCCESS, [] {}); });
    decoder.decode(as_activity(kernel_record(1)));
  });
  EXPECT_EQ(trace.calls.size(), 1U);
}

}  // namespace
}  // namespace perfgate::probe
