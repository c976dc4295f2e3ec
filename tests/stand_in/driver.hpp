#pragma once

#include <cupti.h>

#include <cstdint>
#include <string_view>

/// What the stand-in for CUDA's driver tells the stand-in for CUPTI.
namespace perfgate::stand_in {

/// Nanoseconds of CLOCK_REALTIME.
using Time = std::uint64_t;
Time now();

/// Whether $STAND_IN_FAULT names `fault`.
bool has_fault(std::string_view fault);

/// Of every kernel.
inline constexpr const char* k_kernel_name = "wait";

/// Something that the GPU will have done by `end`.
struct Work {
  CUpti_ActivityKind kind{};
  Time start = 0;
  Time end = 0;
  std::uint64_t bytes = 0;
  std::uint32_t correlation = 0;
  std::uint32_t graph = 0;
  std::uint32_t graph_node = 0;
};

class Tool {
 public:
  virtual ~Tool() = default;
  virtual void on_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) = 0;
  virtual void on_work(const Work& work) = 0;
};

/// `tool` must live as long as the process.
void attach(Tool* tool);

/// The name of a call that the driver reports, or null.
const char* call_name(CUpti_CallbackId id);

bool device_is_full();

}  // namespace perfgate::stand_in
