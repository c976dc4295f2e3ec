#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "framework/importers/sqlite/rows.hpp"
#include "framework/model/trace.hpp"

/// What the two profilers' databases have in common, since both hold CUPTI's records.
namespace perfgate {

/// The shape in a row of a kernel table.
LaunchShape launch_shape(const Rows& kernel);

/// Appends `call` under the plain form of `name`.
void add_named_call(Trace& trace, Span call, std::string_view name);

/// The same for a row of a table of calls. A launch that failed gets no correlation id, so that no
/// kernel is expected of it.
void add_recorded_call(Trace& trace, const Span& event, std::string_view name, const Rows& row);

/// Drops each call that lies within another of the same thread and correlation id.
void drop_nested_calls(std::vector<Span>& calls);

/// From the first event of each process to its last. Memory changes do not count.
std::map<ProcessId, Interval> process_lifetimes(const Trace& trace);

/// The end of a range that was never closed, until `close_open_ranges`.
inline constexpr Nanos k_still_open = Nanos::min();

/// Lets the ranges that were never closed last until their process's last event, and any span
/// that ends before it starts last no time.
void close_open_ranges(Trace& trace);

/// Says from a trace's CUDA events which activities were captured, and drops GPU work that has no
/// valid times. A missing table can mean that there was nothing to record, or that recording
/// failed, and only the calls tell which.
void assess_cuda_events(Trace& trace);

}  // namespace perfgate
