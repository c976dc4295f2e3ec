#include "probes/cupti/api.hpp"

#include <dlfcn.h>

#include <stdexcept>

#include "probes/cupti/search.hpp"
#include "probes/spool/writer.hpp"

namespace perfgate::probe {
namespace {

template <typename Function>
void bind(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(::dlsym(library, name));
  if (function == nullptr) {
    throw std::runtime_error(std::string(name) + " is missing from its library");
  }
}

void* open_cupti(int driver_version) {
  std::string reason = "no libcupti.so was found";
  for (const std::string& candidate : cupti_candidates(current_search(driver_version))) {
    if (void* library = ::dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL)) {
      return library;
    }
    reason = ::dlerror();
  }
  throw std::runtime_error(reason);
}

}  // namespace

std::string CudaApi::describe(CUptiResult result) const {
  const char* name = nullptr;
  result_string(result, &name);
  return std::string(name != nullptr ? name : "error") + " (" + std::to_string(result) + ")";
}

bool CudaApi::check(CUptiResult result, const char* step) const {
  if (result != CUPTI_SUCCESS) {
    const bool taken = result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    report_loss(taken ? wire::Loss::Kind::other_profiler : wire::Loss::Kind::cupti_error,
                std::string(step) + ": " + describe(result));
  }
  return result == CUPTI_SUCCESS;
}

CudaApi load_cuda_api() {
  // The driver comes first: some versions of CUPTI crash without one.
  void* driver = ::dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (driver == nullptr) {
    throw std::runtime_error("the CUDA driver is not loaded");
  }
  CudaApi api;
  decltype(&cuDriverGetVersion) driver_version = nullptr;
  bind(driver, "cuDriverGetVersion", driver_version);
  driver_version(&api.driver_version);
  bind(driver, "cuDeviceGetName", api.device_name);
  bind(driver, "cuDeviceGetUuid_v2", api.device_uuid);
  bind(driver, "cuCtxSetCurrent", api.set_context);
  bind(driver, "cuCtxSynchronize", api.synchronize);
  bind(driver, "cuGraphGetNodes", api.graph_nodes);
  bind(driver, "cuGraphNodeGetType", api.node_type);

  void* cupti = api.cupti = open_cupti(api.driver_version);
  decltype(&cuptiGetVersion) cupti_version = nullptr;
  bind(cupti, "cuptiGetVersion", cupti_version);
  cupti_version(&api.cupti_version);
  bind(cupti, "cuptiGetResultString", api.result_string);
  bind(cupti, "cuptiSubscribe", api.subscribe);
  bind(cupti, "cuptiEnableCallback", api.enable_callback);
  bind(cupti, "cuptiGetCallbackState", api.callback_state);
  bind(cupti, "cuptiGetCallbackName", api.callback_name);
  bind(cupti, "cuptiGetDeviceId", api.device_of_context);
  bind(cupti, "cuptiGetContextId", api.id_of_context);
  bind(cupti, "cuptiGetGraphNodeId", api.id_of_node);
  bind(cupti, "cuptiGetTimestamp", api.timestamp);
  bind(cupti, "cuptiActivityConfigureUnifiedMemoryCounter", api.configure_migrations);
  bind(cupti, "cuptiActivityRegisterCallbacks", api.register_buffers);
  bind(cupti, "cuptiActivityEnable", api.enable_activity);
  bind(cupti, "cuptiActivityGetNextRecord", api.next_record);
  bind(cupti, "cuptiActivityGetNumDroppedRecords", api.dropped_records);
  bind(cupti, "cuptiActivityFlushAll", api.flush);
  return api;
}

}  // namespace perfgate::probe
