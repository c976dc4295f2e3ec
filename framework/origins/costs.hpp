#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "framework/model/origins.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The names in `Costs`, which baselines store. Times are nanoseconds.
namespace costs {

/// Of kernels, copies and memsets.
inline constexpr const char* k_gpu_time = "gpu";
inline constexpr const char* k_kernel_count = "kernels";
/// Calls that launch a kernel or a graph.
inline constexpr const char* k_launches = "launches";
inline constexpr const char* k_syncs = "syncs";
inline constexpr const char* k_copies = "copies";
inline constexpr const char* k_copied_bytes = "bytes";
inline constexpr const char* k_pageable_bytes = "pageable bytes";
inline constexpr const char* k_allocations = "allocations";
inline constexpr const char* k_frees = "frees";
/// Sampled host time. Only the last has the time in calls that wait for the GPU. A thread that
/// sleeps while another of its process runs is taken to wait for that one, and counts for nothing.
inline constexpr const char* k_running = "running";
inline constexpr const char* k_blocked = "blocked";
inline constexpr const char* k_waiting = "waiting";
/// How uncertain the running and blocked time is, in square microseconds. Time that comes in many
/// short visits is surer than a few long ones, which a busy machine can cause by itself.
inline constexpr const char* k_variance = "variance";
/// The time in samples that came late, as on a busy machine. It may well belong to another line.
inline constexpr const char* k_late = "late";

/// The part of the sampled time that is in ranges of that kind, such as garbage collections. Empty
/// for a kind that explains no idle time.
std::string during(SpanKind kind);

}  // namespace costs

double cost_of(const Costs& spent, std::string_view name);

/// Running and blocked time together.
double host_time_of(const Costs& spent);

/// Adds `more` times `factor` to `sum`.
void add_costs(Costs& sum, const Costs& more, double factor = 1);

/// What was spent at one context, and not below it.
struct Spending {
  Costs costs;
  std::set<NameId> kernels;
};

/// Charges everything that `view` owns to the context that it came from.
std::map<ContextId, Spending> spending_in(const TraceView& view);

}  // namespace perfgate
