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

/// The ranges around Python's longer collections: of the young objects, of all, and of all because
/// the program asked.
inline constexpr std::string_view k_young_collection = "Garbage collection";
inline constexpr std::string_view k_full_collection = "Garbage collection (full)";
inline constexpr std::string_view k_asked_collection = "Garbage collection (gc.collect)";
/// Starts the mark in a full one, before the number of objects freed since the last.
inline constexpr std::string_view k_collected = "Collected ";
/// The mark of a process whose collections are recorded.
inline constexpr std::string_view k_collector_watched = "Watching the garbage collector";
/// Starts a mark such as "Library numpy=2.1.0".
inline constexpr std::string_view k_library = "Library ";

}  // namespace perfgate::wire
