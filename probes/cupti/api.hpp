#pragma once

#include <cuda.h>
#include <cupti.h>

#include <string>

namespace perfgate::probe {

/// The driver and CUPTI functions that the probe calls. Both libraries are found at run time, so
/// one build serves every CUDA version and machine.
struct CudaApi {
  int driver_version = 0;
  /// As CUPTI_API_VERSION counts.
  std::uint32_t cupti_version = 0;
  /// The handle of CUPTI's library.
  void* cupti = nullptr;
  decltype(&cuDeviceGetName) device_name = nullptr;
  decltype(&cuDeviceGetUuid) device_uuid = nullptr;
  decltype(&cuCtxSetCurrent) set_context = nullptr;
  decltype(&cuCtxSynchronize) synchronize = nullptr;
  decltype(&cuGraphGetNodes) graph_nodes = nullptr;
  decltype(&cuGraphNodeGetType) node_type = nullptr;

  decltype(&cuptiGetResultString) result_string = nullptr;
  decltype(&cuptiSubscribe) subscribe = nullptr;
  decltype(&cuptiEnableCallback) enable_callback = nullptr;
  decltype(&cuptiGetCallbackState) callback_state = nullptr;
  decltype(&cuptiGetCallbackName) callback_name = nullptr;
  decltype(&cuptiGetDeviceId) device_of_context = nullptr;
  decltype(&cuptiGetContextId) id_of_context = nullptr;
  decltype(&cuptiGetGraphNodeId) id_of_node = nullptr;
  decltype(&cuptiGetTimestamp) timestamp = nullptr;
  decltype(&cuptiActivityConfigureUnifiedMemoryCounter) configure_migrations = nullptr;
  decltype(&cuptiActivityRegisterCallbacks) register_buffers = nullptr;
  decltype(&cuptiActivityEnable) enable_activity = nullptr;
  decltype(&cuptiActivityGetNextRecord) next_record = nullptr;
  decltype(&cuptiActivityGetNumDroppedRecords) dropped_records = nullptr;
  decltype(&cuptiActivityFlushAll) flush = nullptr;

  /// "CUPTI_ERROR_NOT_INITIALIZED (15)".
  std::string describe(CUptiResult result) const;
  /// Whether `result` is success. If not, records a loss that names `step`.
  bool check(CUptiResult result, const char* step) const;
};

/// Throws std::runtime_error, saying what is missing.
CudaApi load_cuda_api();

}  // namespace perfgate::probe
