#pragma once

#include <string_view>

/// The ranges and marks that perfgate itself puts in a trace.
namespace perfgate::wire {

/// Their NVTX domain.
inline constexpr std::string_view k_own_domain = "perfgate";

/// The mark of a process whose device memory came or went other than by plain allocations and
/// frees.
inline constexpr std::string_view k_indirect_memory = "Pooled, mapped, static or reset memory";
/// The range around each step of a PyTorch optimizer.
inline constexpr std::string_view k_optimizer_step = "Optimizer.step";
/// Starts the range around each step that PyTorch's profiler counts.
inline constexpr std::string_view k_profiler_step = "ProfilerStep#";

}  // namespace perfgate::wire
