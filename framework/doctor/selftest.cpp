// Does for `perfgate doctor` whatever could crash or hang, and writes what it learns to FILE, one
// KEY=VALUE a line, as it goes. It needs no CUDA toolkit to build or run.
//
//   perfgate-selftest FILE nvml          lists the driver and its GPUs
//   perfgate-selftest FILE cuda          runs a memset and a kernel, and names the CUPTI in use
//   perfgate-selftest FILE load LIBRARY  loads a library

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "framework/system/shared_library.hpp"
#include "probes/nvml/nvml.hpp"

namespace perfgate::doctor {
namespace {

/// The driver compiles it for whichever GPU there is.
constexpr const char* k_empty_kernel = R"(.version 6.0
.target sm_50
.address_size 64
.visible .entry perfgate_selftest() { ret; }
)";

template <typename Value>
void answer(std::ostream& out, const std::string& key, const Value& value) {
  out << key << '=' << value << '\n' << std::flush;
}

void list_gpus(std::ostream& out) {
  answer(out, "driver", nvml::driver_version());
  int index = 0;
  for (const nvml::Gpu& gpu : nvml::gpus()) {
    const std::string number = std::to_string(index++);
    answer(out, "gpu" + number, gpu.name());
    if (gpu.is_divided()) {
      answer(out, "sharing" + number, gpu.uses_mig() ? "MIG" : "MPS");
    }
  }
}

/// CUDA's driver API, by name. The types of the arguments make the signature.
class Driver {
 public:
  Driver(const SharedLibrary& library, std::ostream& out) : library_(library), out_(&out) {}

  template <typename... Arguments>
  int status_of(const char* name, Arguments... arguments) const {
    constexpr int not_found = 500;
    auto* function = library_.function<int(Arguments...)>(name);
    return function != nullptr ? function(arguments...) : not_found;
  }

  /// Whether it succeeds. If not, that is the answer.
  template <typename... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    const int status = status_of(name, arguments...);
    if (status != 0) {
      // The toolkit's stub fails every call, even the one that names errors.
      constexpr int stub_library = 34;
      const char* error = status == stub_library ? "CUDA_ERROR_STUB_LIBRARY" : nullptr;
      status_of("cuGetErrorName", status, &error);
      answer(*out_, "failed_call", name);
      answer(*out_, "error", error != nullptr ? error : "error " + std::to_string(status));
    }
    return status == 0;
  }

 private:
  SharedLibrary library_;
  std::ostream* out_;
};

/// Asks the library that the probe loaded, if it did, instead of repeating its search.
void name_cupti(std::ostream& out) {
  std::vector<std::string> loaded;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* names) {
        static_cast<std::vector<std::string>*>(names)->emplace_back(library->dlpi_name);
        return 0;
      },
      &loaded);
  for (const std::string& path : loaded) {
    const SharedLibrary library(path.c_str());
    auto* get_version = library.function<int(std::uint32_t*)>("cuptiGetVersion");
    if (std::uint32_t version = 0;
        !path.empty() && get_version != nullptr && get_version(&version) == 0) {
      answer(out, "cupti", path);
      answer(out, "range_profiler", library.function<int()>("cuptiRangeProfilerEnable") != nullptr);
      answer(out, "cupti_version", version);
      return;
    }
  }
}

void work_on_first_gpu(const Driver& cuda, std::ostream& out) {
  constexpr std::size_t bytes = 4096;
  int device = 0;
  std::array<char, 128> name{};
  void* context = nullptr;
  std::uint64_t memory = 0;
  if (!cuda.call("cuDeviceGet", &device, 0) ||
      !cuda.call("cuDeviceGetName", name.data(), int{name.size() - 1}, device) ||
      !cuda.call("cuDevicePrimaryCtxRetain", &context, device) ||
      !cuda.call("cuCtxSetCurrent", context) || !cuda.call("cuMemAlloc_v2", &memory, bytes) ||
      !cuda.call("cuMemsetD8_v2", memory, std::uint8_t{1}, bytes)) {
    return;
  }
  // A container may lack the driver's PTX compiler, which precompiled workloads do not need.
  void* module = nullptr;
  const bool compiled = cuda.status_of("cuModuleLoadData", &module, k_empty_kernel) == 0;
  void* kernel = nullptr;
  void* const none = nullptr;
  if (compiled &&
      (!cuda.call("cuModuleGetFunction", &kernel, module, "perfgate_selftest") ||
       !cuda.call("cuLaunchKernel", kernel, 1U, 1U, 1U, 1U, 1U, 1U, 0U, none, none, none))) {
    return;
  }
  if (cuda.call("cuCtxSynchronize")) {
    answer(out, "ran", compiled ? 2 : 1);
    answer(out, "worked_on", name.data());
  }
}

SharedLibrary load(const char* name, std::ostream& out) {
  const SharedLibrary library(name);
  if (!library.loaded()) {
    answer(out, "load_error", ::dlerror());
  }
  return library;
}

void use_cuda(std::ostream& out) {
  const SharedLibrary library = load("libcuda.so.1", out);
  const Driver cuda(library, out);
  int version = 0;
  if (!library.loaded() || !cuda.call("cuDriverGetVersion", &version)) {
    return;
  }
  answer(out, "version", version);
  if (cuda.call("cuInit", 0U)) {
    name_cupti(out);
    work_on_first_gpu(cuda, out);
  }
}

}  // namespace
}  // namespace perfgate::doctor

int main(int argc, char** argv) {
  using namespace perfgate::doctor;
  const std::string task = argc > 2 ? argv[2] : "";
  if (task != "nvml" && task != "cuda" && (task != "load" || argc != 4)) {
    std::fputs("perfgate-selftest is started by perfgate, not by hand\n", stderr);
    return 2;
  }
  std::ofstream out(argv[1]);
  if (task == "nvml") {
    list_gpus(out);
  } else if (task == "cuda") {
    use_cuda(out);
  } else {
    load(argv[3], out);
  }
  return out ? 0 : 1;
}
