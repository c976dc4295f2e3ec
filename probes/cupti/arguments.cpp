#include "probes/cupti/arguments.hpp"

#include <algorithm>
#include <vector>

#include "probes/spool/writer.hpp"
#include "probes/wire/span_kind.hpp"

namespace perfgate::probe {
namespace {

using Memory = wire::Memory;

/// CUPTI 12.8. Earlier ones trace nothing inside a conditional node.
constexpr std::uint32_t k_traces_conditionals = 26;

void on_create(const CudaApi& /*api*/, const void* arguments, wire::Time start) {
  const auto& call = *static_cast<const cuMemCreate_params*>(arguments);
  if (call.prop->location.type == CU_MEM_LOCATION_TYPE_DEVICE) {
    write(Memory{.time = start,
                 .bytes = call.size,
                 .owner = *call.handle,
                 .device = static_cast<std::uint32_t>(call.prop->location.id),
                 .kind = Memory::Kind::created});
  }
}

void on_retain(const CudaApi& /*api*/, const void* arguments, wire::Time start) {
  const auto& call = *static_cast<const cuMemRetainAllocationHandle_params*>(arguments);
  write(Memory{.time = start, .owner = *call.handle, .kind = Memory::Kind::retained});
}

void on_release(const CudaApi& /*api*/, const void* arguments, wire::Time start) {
  const auto& call = *static_cast<const cuMemRelease_params*>(arguments);
  write(Memory{.time = start, .owner = call.handle, .kind = Memory::Kind::released});
}

// A mapping is timed so that it encloses CUPTI's own records of it, which the reader passes over.
void on_map(const CudaApi& /*api*/, const void* arguments, wire::Time start) {
  const auto& call = *static_cast<const cuMemMap_params*>(arguments);
  write(Memory{start, call.size, call.ptr, call.handle, 0, Memory::Kind::mapped});
}

void on_unmap(const CudaApi& /*api*/, const void* arguments, wire::Time /*start*/) {
  const auto& call = *static_cast<const cuMemUnmap_params*>(arguments);
  write(Memory{now(), call.size, call.ptr, 0, 0, Memory::Kind::unmapped});
}

/// None if the driver does not tell.
std::vector<CUgraphNodeType> node_types(const CudaApi& api, CUgraph graph) {
  std::size_t count = 0;
  api.graph_nodes(graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  std::vector<CUgraphNodeType> types;
  if (count > 0 && api.graph_nodes(graph, nodes.data(), &count) == CUDA_SUCCESS) {
    for (CUgraphNode node : nodes) {
      api.node_type(node, &types.emplace_back(CU_GRAPH_NODE_TYPE_EMPTY));
    }
  }
  return types;
}

void on_instantiate(const CudaApi& api, const void* arguments, wire::Time /*start*/) {
  // Every variant of the call starts with the same two arguments.
  const std::vector<CUgraphNodeType> types =
      node_types(api, static_cast<const cuGraphInstantiateWithFlags_params*>(arguments)->hGraph);
  const auto has = [&](CUgraphNodeType type) { return std::ranges::count(types, type) > 0; };
  if (has(CU_GRAPH_NODE_TYPE_CONDITIONAL) && api.cupti_version < k_traces_conditionals) {
    report_loss(wire::Loss::Kind::conditional_node, {});
  }
  if (!has(CU_GRAPH_NODE_TYPE_KERNEL) && !has(CU_GRAPH_NODE_TYPE_MEMCPY) &&
      !has(CU_GRAPH_NODE_TYPE_MEMSET)) {
    write(wire::Caveat{wire::Caveat::Kind::silent_graph});
  }
}

void on_set_enabled(const CudaApi& /*api*/, const void* arguments, wire::Time /*start*/) {
  if (static_cast<const cuGraphNodeSetEnabled_params*>(arguments)->isEnabled == 0) {
    write(wire::Caveat{wire::Caveat::Kind::silent_graph});
  }
}

constexpr auto k_readers = std::to_array<std::pair<std::string_view, ArgumentReader>>({
    {"cuMemCreate", on_create},
    {"cuMemRetainAllocationHandle", on_retain},
    {"cuMemRelease", on_release},
    {"cuMemMap", on_map},
    {"cuMemUnmap", on_unmap},
    {"cuGraphInstantiate", on_instantiate},
    {"cuGraphInstantiateWithFlags", on_instantiate},
    {"cuGraphInstantiateWithParams", on_instantiate},
    {"cuGraphNodeSetEnabled", on_set_enabled},
});

}  // namespace

ArgumentReader argument_reader(std::string_view name) {
  for (const auto& [call, reader] : k_readers) {
    if (call == wire::plain_call_name(name)) {
      return reader;
    }
  }
  return nullptr;
}

}  // namespace perfgate::probe
