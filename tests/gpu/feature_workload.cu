// Uses one of CUDA's rarer features, to a known extent: feature_workload SCENARIO.

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

constexpr std::size_t k_mebibyte = std::size_t{1} << 20U;
constexpr std::size_t k_page = 4096;

__device__ void work_for(unsigned long long nanoseconds) {
  const auto now = [] {
    unsigned long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const unsigned long long start = now(); now() - start < nanoseconds;) {
  }
}

__global__ void millisecond() {
  work_for(1'000'000);
}

/// Lets the next kernel start at once, waits for the one before, and then works for 5 ms.
__global__ void chained() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
  asm volatile("griddepcontrol.wait;");
#endif
  work_for(5'000'000);
}

__global__ void count_down([[maybe_unused]] cudaGraphConditionalHandle again, int* left) {
  --*left;
#ifdef __NVCC__
  cudaGraphSetConditional(again, *left > 0);
#endif
}

__global__ void touch_pages(char* memory) {
  ++memory[blockIdx.x * k_page];
}

namespace {

template <typename Status>
void check(Status status) {
  if (status != 0) {
    std::fprintf(stderr, "feature_workload: error %d\n", static_cast<int>(status));
    std::exit(1);
  }
}

template <typename Function>
Function* driver(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

char* allocate(std::size_t bytes) {
  char* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return memory;
}

/// Also has CUDA load the kernels, which it would otherwise do amid the work.
cudaStream_t new_stream() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, chained));
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  return stream;
}

cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  check(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  return executable;
}

template <typename Launch>
void capture(cudaStream_t stream, cudaGraph_t graph, Launch launch) {
  check(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                      cudaStreamCaptureModeGlobal));
  launch();
  check(cudaStreamEndCapture(stream, &graph));
}

void dependent_launches() {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 1, 0, new_stream(), &early, 1};
  for (int i = 0; i < 4; ++i) {
    check(cudaLaunchKernelEx(&config, chained));
  }
}

/// Five rounds of two kernels, launched in a range that closes while they run.
void loop_graph() {
  cudaStream_t stream = new_stream();
  auto* left = reinterpret_cast<int*>(allocate(sizeof(int)));
  const int rounds = 5;
  check(cudaMemcpy(left, &rounds, sizeof rounds, cudaMemcpyHostToDevice));
  cudaGraph_t graph = new_graph();
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  check(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                         cudaGraphCondAssignDefault));
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  check(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
#else
  check(cudaGraphAddNode(&node, graph, nullptr, 0, &loop));
#endif
  capture(stream, loop.conditional.phGraph_out[0], [&] {
    millisecond<<<1, 1, 0, stream>>>();
    count_down<<<1, 1, 0, stream>>>(loop.conditional.handle, left);
  });
  cudaGraphExec_t executable = instantiate(graph);
  nvtxRangePushA("loop");
  check(cudaGraphLaunch(executable, stream));
  nvtxRangePop();
}

void empty_graph() {
  cudaStream_t stream = new_stream();
  millisecond<<<1, 1, 0, stream>>>();
  check(cudaGraphLaunch(instantiate(new_graph()), stream));
}

void disabled_graph() {
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = new_graph();
  capture(stream, graph, [&] { millisecond<<<1, 1, 0, stream>>>(); });
  cudaGraphExec_t executable = instantiate(graph);
  check(cudaGraphLaunch(executable, stream));
  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  check(cudaGraphGetNodes(graph, &node, &count));
  check(cudaGraphNodeSetEnabled(executable, node, 0));
  check(cudaGraphLaunch(executable, stream));
}

/// 16 MiB go to the device and back, by page faults.
void managed() {
  constexpr std::size_t bytes = 16 * k_mebibyte;
  char* memory = nullptr;
  check(cudaMallocManaged(&memory, bytes));
  std::memset(memory, 1, bytes);
  touch_pages<<<bytes / k_page, 1>>>(memory);
  check(cudaDeviceSynchronize());
  std::memset(memory, 2, bytes);
}

/// Never more than 64 MiB at once, by each way in turn.
void memory_in_turns() {
  constexpr std::size_t bytes = 64 * k_mebibyte;
  allocate(bytes);
  check(cudaDeviceReset());

  cudaStream_t stream = new_stream();
  void* pooled = nullptr;
  check(cudaMallocAsync(&pooled, bytes, stream));
  check(cudaFreeAsync(pooled, stream));
  check(cudaDeviceSynchronize());

  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemGenericAllocationHandle handle = 0;
  CUdeviceptr address = 0;
  check(driver<decltype(cuMemCreate)>("cuMemCreate")(&handle, bytes, &properties, 0));
  check(driver<decltype(cuMemAddressReserve)>("cuMemAddressReserve")(&address, 2 * bytes, 0, 0, 0));
  for (const CUdeviceptr view : {address, address + bytes}) {
    check(driver<decltype(cuMemMap)>("cuMemMap")(view, bytes, 0, handle, 0));
  }
  check(driver<decltype(cuMemSetAccess)>("cuMemSetAccess")(address, 2 * bytes, &access, 1));
  check(driver<decltype(cuMemRelease)>("cuMemRelease")(handle));
  check(driver<decltype(cuMemUnmap)>("cuMemUnmap")(address, 2 * bytes));

  constexpr const char* with_array =
      ".version 7.0\n.target sm_75\n.address_size 64\n.visible .global .b8 table[67108864];\n";
  for (int load = 0; load < 2; ++load) {
    CUmodule module = nullptr;
    check(driver<decltype(cuModuleLoadData)>("cuModuleLoadData")(&module, with_array));
    check(driver<decltype(cuModuleGetGlobal)>("cuModuleGetGlobal_v2")(&address, nullptr, module,
                                                                      "table"));
    nvtxRangePushA("variable");
    millisecond<<<1, 1>>>();
    nvtxRangePop();
    check(cudaDeviceSynchronize());
    check(driver<decltype(cuModuleUnload)>("cuModuleUnload")(module));
  }
}

/// Eight copies, in one call where CUDA has it.
void batch() {
  constexpr std::size_t copies = 8;
  char* from = allocate(copies * 4 * k_page);
  std::array<void*, copies> targets{};
  std::array<const void*, copies> sources{};
  std::array<std::size_t, copies> sizes{};
  for (std::size_t i = 0; i < copies; ++i) {
    sources.at(i) = from + 4 * i * k_page;
    targets.at(i) = from + (4 * i + 2) * k_page;
    sizes.at(i) = k_page;
  }
#if CUDART_VERSION >= 13000
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  std::size_t first = 0;
  check(cudaMemcpyBatchAsync(targets.data(), sources.data(), sizes.data(), copies, &attributes,
                             &first, 1, new_stream()));
#else
  for (std::size_t i = 0; i < copies; ++i) {
    check(cudaMemcpyAsync(targets.at(i), sources.at(i), sizes.at(i), cudaMemcpyDefault));
  }
#endif
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios{
      {"dependent-launches", dependent_launches},
      {"loop-graph", loop_graph},
      {"empty-graph", empty_graph},
      {"disabled-graph", disabled_graph},
      {"managed", managed},
      {"memory-in-turns", memory_in_turns},
      {"batch", batch},
  };
  if (argc != 2 || scenarios.count(argv[1]) == 0) {
    std::fputs("usage: feature_workload SCENARIO\n", stderr);
    return 2;
  }
  scenarios.at(argv[1])();
  check(cudaDeviceSynchronize());
}
