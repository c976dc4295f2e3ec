#include "probes/cupti/calls.hpp"

#include <array>
#include <cstring>

#include "probes/cues/cues.hpp"
#include "probes/cupti/arguments.hpp"
#include "probes/spool/writer.hpp"
#include "probes/stacks/own_thread.hpp"
#include "probes/wire/span_kind.hpp"

namespace perfgate::probe {
namespace {

/// Above every id so far. Asking CUPTI for names finds calls that are newer than our headers.
constexpr CUpti_CallbackId k_id_limit = 2048;

/// The outermost call that a thread is in.
struct OpenCall {
  wire::Time start = 0;
  wire::StackId stack = 0;
  int depth = 0;
  bool captured = false;
  bool ignored = false;
};
thread_local OpenCall open_call;

/// By the id of a driver call. Each is set before its callback is enabled.
std::array<ArgumentReader, k_id_limit> argument_readers{};
const CudaApi* readers_api = nullptr;
/// By the id of a call's name, and set likewise.
std::array<bool, std::size_t{2} * k_id_limit> takes_stack{};
std::array<wire::Cue::Kind, std::size_t{2} * k_id_limit> cue_kinds{};
/// A light run sees launches only if it takes turns by them, and then does not record them.
bool only_counts_launches = false;

std::uint16_t name_id(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  return static_cast<std::uint16_t>(domain == CUPTI_CB_DOMAIN_RUNTIME_API ? k_id_limit + id : id);
}

/// `none` unless the runner counts such calls.
wire::Cue::Kind cue_of(std::string_view name) {
  using enum wire::Cue::Kind;
  const wire::SpanKind kind = wire::classify_call(name);
  if (kind == wire::SpanKind::graph_launch && counts_cues(graph)) {
    return graph;
  }
  return kind == wire::SpanKind::launch && counts_cues(kernel) ? kernel : none;
}

template <typename Test>
void enable_where(const CudaApi& api, CUpti_SubscriberHandle subscriber,
                  CUpti_CallbackDomain domain, Test wanted) {
  for (CUpti_CallbackId id = 1; id < k_id_limit; ++id) {
    const char* name = nullptr;
    if (api.callback_name(domain, id, &name) != CUPTI_SUCCESS || name == nullptr ||
        !wanted(name, id)) {
      continue;
    }
    takes_stack.at(name_id(domain, id)) =
        wants_stacks() && wire::classify_call(name) != wire::SpanKind::call;
    cue_kinds.at(name_id(domain, id)) = cue_of(name);
    // A CUPTI that is newer than the driver names calls that the driver lacks, and nobody can make.
    if (const CUptiResult result = api.enable_callback(1, subscriber, domain, id);
        result != CUPTI_ERROR_INVALID_PARAMETER && api.check(result, name)) {
      write(wire::Name{name_id(domain, id)}, wire::plain_call_name(name));
    }
  }
}

bool matters_to_light_runs(std::string_view name, CUpti_CallbackId /*id*/) {
  const wire::SpanKind kind = wire::classify_call(name);
  return kind == wire::SpanKind::profiler_start || kind == wire::SpanKind::profiler_stop ||
         cue_of(name) != wire::Cue::Kind::none;
}

bool feeds_metrics(std::string_view name, CUpti_CallbackId /*id*/) {
  return wire::classify_call(name) != wire::SpanKind::call;
}

/// CUresult and cudaError_t are both zero for success. Only the driver's calls and those that ask
/// for work are known to return one of them.
bool succeeded(const CUpti_CallbackData& data) {
  int result = 0;
  if (data.functionReturnValue != nullptr) {
    std::memcpy(&result, data.functionReturnValue, sizeof result);
  }
  return result == 0;
}

void write_call(const wire::Call& call, wire::StackId stack) {
  if (stack == 0) {
    write(call);
  } else {
    write(wire::PlacedCall{call, stack});
  }
}

const CUpti_GraphData& graph_data(const CUpti_ResourceData& data) {
  return *static_cast<const CUpti_GraphData*>(data.resourceDescriptor);
}

/// Zero if CUPTI does not know it.
std::uint64_t node_id(const CudaApi& api, CUgraphNode node) {
  std::uint64_t id = 0;
  return node != nullptr && api.id_of_node(node, &id) == CUPTI_SUCCESS ? id : 0;
}

}  // namespace

void enable_calls(const CudaApi& api, CUpti_SubscriberHandle subscriber, CallDetail detail) {
  only_counts_launches = detail == CallDetail::light;
  enable_where(api, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
               detail == CallDetail::light ? matters_to_light_runs : feeds_metrics);
  if (detail == CallDetail::counters) {
    enable_where(api, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, [](std::string_view name, auto) {
      return name.starts_with(k_begin_capture) || name.starts_with(k_end_capture);
    });
  } else if (detail != CallDetail::light) {
    readers_api = &api;
    enable_where(api, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, [](std::string_view name, auto id) {
      return (argument_readers.at(id) = argument_reader(name)) != nullptr;
    });
  }
  if (detail == CallDetail::all) {
    enable_where(api, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API,
                 [](std::string_view name, auto) { return name.starts_with("cuda"); });
  }
}

void on_call(CUpti_CallbackDomain domain, CUpti_CallbackId id, const CUpti_CallbackData& data,
             CounterCollector* counters) {
  OpenCall& call = open_call;
  if (const wire::Cue::Kind cue = cue_kinds[name_id(domain, id)]; cue != wire::Cue::Kind::none) {
    if (data.callbackSite == CUPTI_API_ENTER && call.depth == 0) {
      reach_cue(cue);
    }
    if (only_counts_launches) {
      return;
    }
  }
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (call.depth++ == 0) {
      call.captured = false;
      call.stack = takes_stack[name_id(domain, id)] && !call.ignored ? launching_stack() : 0;
      call.start = now();
      if (counters != nullptr) {
        counters->enter(data);
      }
    }
    return;
  }
  // The call that initialised CUDA was entered before the probe was there to see it.
  if (call.depth == 0) {
    return;
  }
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API && argument_readers[id] != nullptr && succeeded(data)) {
    argument_readers[id](*readers_api, data.functionParams, call.start);
  }
  // Before the depth falls, so that the calls which CUPTI makes for it count as inner ones.
  if (call.depth == 1 && counters != nullptr) {
    counters->leave(data, succeeded(data), call.captured);
  }
  if (--call.depth == 0 && !call.ignored) {
    const wire::Call made{.start = call.start,
                          .end = now(),
                          .correlation = data.correlationId,
                          .name = name_id(domain, id),
                          .took_effect = !call.captured && succeeded(data)};
    write_call(made, call.stack);
  }
}

void on_graph_node_created(const CudaApi& api, const CUpti_ResourceData& data) {
  OpenCall& call = open_call;
  call.captured = true;
  if (call.depth > 0 && call.stack != 0) {
    write(wire::GraphNode{.id = node_id(api, graph_data(data).node), .stack = call.stack});
  }
}

void on_graph_node_cloned(const CudaApi& api, const CUpti_ResourceData& data) {
  const CUpti_GraphData& graph = graph_data(data);
  write(wire::GraphNode{node_id(api, graph.node), node_id(api, graph.originalNode)});
}

void ignore_calls_on_this_thread() {
  open_call.ignored = true;
}

}  // namespace perfgate::probe
