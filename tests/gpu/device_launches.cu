// Kernels that launch work from the GPU, and one that does not: device_launches KERNEL.

#include <cuda_runtime.h>

#include <string>

extern "C" __global__ void plain() {}

// Clang, which lints this file, cannot launch from device code.
__device__ __noinline__ void launch_plain() {
#ifdef __NVCC__
  plain<<<1, 1>>>();
#endif
}

__device__ void (*volatile launcher)() = launch_plain;

extern "C" __global__ void launch_child() {
#ifdef __NVCC__
  plain<<<1, 1>>>();
#endif
}

extern "C" __global__ void launch_by_call() {
  launch_plain();
}

extern "C" __global__ void launch_by_pointer() {
  launcher();
}

extern "C" __global__ void launch_graph([[maybe_unused]] cudaGraphExec_t graph) {
#ifdef __NVCC__
  cudaGraphLaunch(graph, cudaStreamGraphFireAndForget);
#endif
}

namespace {

template <typename Launch>
cudaGraphExec_t graph_of(cudaStream_t stream, Launch launch) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiateWithFlags(&executable, graph, cudaGraphInstantiateFlagDeviceLaunch);
  cudaGraphUpload(executable, stream);
  return executable;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string kernel = argc == 2 ? argv[1] : "";
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  if (kernel == "launch_graph") {
    cudaGraphExec_t inner = graph_of(stream, [&] { plain<<<1, 1, 0, stream>>>(); });
    cudaGraphLaunch(graph_of(stream, [&] { launch_graph<<<1, 1, 0, stream>>>(inner); }), stream);
  } else if (kernel == "launch_by_pointer") {
    launch_by_pointer<<<1, 1>>>();
  } else {
    plain<<<1, 1>>>();
  }
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
