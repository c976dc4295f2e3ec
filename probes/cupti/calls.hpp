#pragma once

#include "probes/counters/collector.hpp"
#include "probes/cupti/api.hpp"

/// Records CUDA calls from CUPTI's callbacks, straight into the spool. They never pass through
/// CUPTI's buffers, so they are an independent count of the work that those should hold.
namespace perfgate::probe {

enum class CallDetail {
  /// The two that open and close the profiler window, and any that are cues.
  light,
  /// The driver calls that the metrics need.
  work,
  /// Those, and every runtime call.
  all,
  /// Those of `work`, and the ones that bound the capture of a graph.
  counters,
};

/// Enables the callbacks one id at a time; whole domains would cost several times as much. `api`
/// must outlive the process.
void enable_calls(const CudaApi& api, CUpti_SubscriberHandle subscriber, CallDetail detail);

/// The entry to or exit from a call. `counters` is null except in a counter run.
void on_call(CUpti_CallbackDomain domain, CUpti_CallbackId id, const CUpti_CallbackData& data,
             CounterCollector* counters);

/// The calling thread made a graph node, so its current call is being captured and runs nothing.
void on_graph_node_created(const CudaApi& api, const CUpti_ResourceData& data);

/// A node was copied, as each is when its graph is instantiated. The copy has the same origin.
void on_graph_node_cloned(const CudaApi& api, const CUpti_ResourceData& data);

/// Leaves the calling thread's calls out, for the probe's own.
void ignore_calls_on_this_thread();

}  // namespace perfgate::probe
