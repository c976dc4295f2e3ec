// Stands in for libcuda.so.1: one GPU that runs nothing, but takes its time over it and loads the
// real probe. $STAND_IN_FAULT makes cuInit go wrong:
//
//   no-device, crash, hang
//   deaf         it ignores CUDA_INJECTION64_PATH
//   no-toolkit   there is no CUPTI but the one that PERFGATE_CUPTI names

#include "tests/stand_in/driver.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

namespace perfgate::stand_in {
namespace {

constexpr Time k_least_duration = 200;
constexpr std::size_t k_device_memory = std::size_t{80} << 30U;

constexpr std::uint32_t k_instantiated_graph = 1;
constexpr std::uint32_t k_captured_graph = 2;

constexpr auto k_call_names =
    std::to_array<const char*>({nullptr, "cuLaunchKernel", "cuMemcpyDtoDAsync_v2", "cuMemsetD8_v2",
                                "cuGraphLaunch", "cuCtxSynchronize", "cuMemAlloc_v2"});

struct Device {
  std::atomic<Tool*> tool = nullptr;
  std::atomic<bool> has_context = false;
  std::atomic<bool> capturing = false;
  std::atomic<std::uint32_t> last_correlation = 0;
  std::atomic<std::size_t> free_memory = k_device_memory;
  std::mutex mutex;
  Time busy_until = 0;
  /// The one graph, with times from zero.
  std::vector<Work> graph;
};

/// Never destroyed, since the probe calls the driver while the process exits.
Device& device() {
  static auto* const instance = new Device;
  return *instance;
}

CUcontext the_context() {
  return reinterpret_cast<CUcontext>(&device());
}

void notify(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (Tool* tool = device().tool) {
    tool->on_callback(domain, id, data);
  }
}

void notify_resource(CUpti_CallbackId id, void* descriptor = nullptr) {
  const CUpti_ResourceData data{.context = the_context(), .resourceDescriptor = descriptor};
  notify(CUPTI_CB_DOMAIN_RESOURCE, id, &data);
}

/// A node's handle is its id.
CUgraphNode node_of(std::uint32_t graph, std::uint32_t index) {
  return std::bit_cast<CUgraphNode>(std::uint64_t{graph} << 32U | index);
}

/// Runs `body`, which is given the correlation id, between the two callbacks of a call.
template <typename Body>
CUresult reported_call(std::string_view name, Body body, const void* parameters = nullptr) {
  const auto id = static_cast<CUpti_CallbackId>(
      std::find(k_call_names.begin() + 1, k_call_names.end(), name) - k_call_names.begin());
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{.callbackSite = CUPTI_API_ENTER,
                          .functionName = k_call_names.at(id),
                          .functionParams = parameters,
                          .functionReturnValue = &result,
                          .symbolName = k_kernel_name,
                          .context = the_context(),
                          .correlationId = ++device().last_correlation};
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  result = body(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

/// Queues `work`, whose `end` is its duration, or adds it to the graph.
CUresult submit(Work work) {
  Device& gpu = device();
  if (gpu.capturing) {
    work.graph_node = static_cast<std::uint32_t>(gpu.graph.size());
    gpu.graph.push_back(work);
    CUpti_GraphData made{.node = node_of(k_captured_graph, work.graph_node)};
    notify_resource(CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED, &made);
    return CUDA_SUCCESS;
  }
  {
    const std::scoped_lock lock(gpu.mutex);
    work.start = std::max(now(), gpu.busy_until);
    work.end = gpu.busy_until = work.start + std::max(work.end, k_least_duration);
  }
  if (Tool* tool = gpu.tool) {
    tool->on_work(work);
  }
  return CUDA_SUCCESS;
}

CUresult submit_call(std::string_view name, Work work, const void* parameters = nullptr) {
  return reported_call(
      name,
      [&](std::uint32_t correlation) {
        work.correlation = correlation;
        return submit(work);
      },
      parameters);
}

CUresult wait_until_idle() {
  std::unique_lock lock(device().mutex);
  const std::chrono::nanoseconds idle_at(device().busy_until);
  lock.unlock();
  std::this_thread::sleep_until(std::chrono::system_clock::time_point(idle_at));
  return CUDA_SUCCESS;
}

void inject() {
  const char* path = std::getenv("CUDA_INJECTION64_PATH");
  if (void* library = path != nullptr ? ::dlopen(path, RTLD_NOW) : nullptr) {
    reinterpret_cast<int (*)()>(::dlsym(library, "InitializeInjection"))();
  }
}

/// The real driver holds /dev/nvidia-uvm open, and maps it into a process that has a context.
bool map_device() {
  return ::mmap(nullptr, 1, PROT_NONE, MAP_SHARED, ::memfd_create("nvidia-uvm", MFD_CLOEXEC), 0) !=
         MAP_FAILED;
}

}  // namespace

Time now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

bool has_fault(std::string_view fault) {
  static const char* const chosen = std::getenv("STAND_IN_FAULT");
  return chosen != nullptr && chosen == fault;
}

void attach(Tool* tool) {
  device().tool = tool;
}

const char* call_name(CUpti_CallbackId id) {
  return id < k_call_names.size() ? k_call_names.at(id) : nullptr;
}

bool device_is_full() {
  return device().free_memory < (std::size_t{8} << 20U);
}

}  // namespace perfgate::stand_in

using namespace perfgate::stand_in;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

CUresult cuInit(unsigned /*flags*/) {
  if (has_fault("crash")) {
    std::raise(SIGKILL);
  }
  while (has_fault("hang")) {
    ::pause();
  }
  if (has_fault("no-toolkit")) {
    ::setenv("PERFGATE_CUPTI", "/no/libcupti.so", 0);
  }
  if (!has_fault("deaf")) {
    inject();
  }
  return has_fault("no-device") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult /*error*/, const char** name) {
  *name = "CUDA_ERROR_NO_DEVICE";
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = 13000;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  std::snprintf(name, size, "Stand-in GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice /*device*/) {
  *uuid = {{1}};
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice /*device*/) {
  *context = the_context();
  if (!device().has_context.exchange(true)) {
    notify_resource(CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  }
  return map_device() ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuDevicePrimaryCtxReset(CUdevice /*device*/) {
  notify_resource(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  device().has_context = false;
  return wait_until_idle();
}

CUresult cuCtxSetCurrent(CUcontext /*context*/) {
  // To use a context that was destroyed is undefined.
  if (!device().has_context) {
    std::abort();
  }
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  return reported_call("cuCtxSynchronize", [](std::uint32_t) { return wait_until_idle(); });
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t bytes) {
  return reported_call("cuMemAlloc_v2", [&](std::uint32_t) {
    if (bytes > device().free_memory) {
      return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *address = device().free_memory -= bytes;
    return CUDA_SUCCESS;
  });
}

CUresult cuMemsetD8(CUdeviceptr /*to*/, unsigned char /*value*/, std::size_t bytes) {
  return submit_call("cuMemsetD8_v2", {.kind = CUPTI_ACTIVITY_KIND_MEMSET, .bytes = bytes});
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr /*to*/, CUdeviceptr /*from*/, std::size_t bytes,
                           CUstream /*stream*/) {
  return submit_call("cuMemcpyDtoDAsync_v2", {.kind = CUPTI_ACTIVITY_KIND_MEMCPY, .bytes = bytes});
}

/// A kernel's first argument, if it has one, is the nanoseconds that it takes.
CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        unsigned, CUstream, void** arguments, void**) {
  const Time duration = arguments != nullptr ? *static_cast<const Time*>(arguments[0]) : 0;
  const cuLaunchKernel_params parameters{};
  return submit_call("cuLaunchKernel",
                     {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .end = duration}, &parameters);
}

CUresult cuStreamBeginCapture(CUstream /*stream*/, CUstreamCaptureMode /*mode*/) {
  device().capturing = true;
  return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream /*stream*/, CUgraph* /*graph*/) {
  device().capturing = false;
  return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec /*graph*/, CUstream /*stream*/) {
  return reported_call("cuGraphLaunch", [](std::uint32_t correlation) {
    for (Work node : device().graph) {
      node.correlation = correlation;
      node.graph = k_instantiated_graph;
      submit(node);
    }
    return CUDA_SUCCESS;
  });
}

// These leave their results as they are, since nothing here looks into a handle.
CUresult cuDeviceGet(CUdevice*, int) {
  return CUDA_SUCCESS;
}
CUresult cuStreamCreate(CUstream*, unsigned) {
  return CUDA_SUCCESS;
}
CUresult cuModuleLoadData(CUmodule*, const void*) {
  return CUDA_SUCCESS;
}
CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char*) {
  return CUDA_SUCCESS;
}
CUresult cuGraphGetNodes(CUgraph, CUgraphNode*, std::size_t*) {
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType*) {
  return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec*, CUgraph, unsigned long long) {
  for (const Work& node : device().graph) {
    CUpti_GraphData cloned{.node = node_of(k_instantiated_graph, node.graph_node),
                           .originalNode = node_of(k_captured_graph, node.graph_node)};
    notify_resource(CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED, &cloned);
  }
  return CUDA_SUCCESS;
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
