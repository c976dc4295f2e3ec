#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "framework/formats/spool/file.hpp"
#include "framework/model/trace.hpp"
#include "framework/system/symbols.hpp"
#include "probes/wire/stack_records.hpp"

namespace perfgate {

/// Turns the stacks of one process into contexts of a trace. Only those that are used enter it.
class StackReader {
 public:
  explicit StackReader(Trace& trace) : trace_(&trace) {}

  /// Takes a record of a place, a stack, a module's name or a graph's node, and passes over any
  /// other. All of those must have come before the first question.
  void define(const SpoolRecord& record);

  /// The root for a stack that was never defined, such as one from before a fork.
  ContextId context_of(wire::StackId stack);

  /// Adds the origins of the graph nodes that ran as `kernels`.
  void add_node_origins(std::span<const Kernel> kernels);

 private:
  struct NamedPlace : wire::Place {
    std::string name;
    std::string file;
  };

  struct ModuleEvent {
    bool is_freed = false;
    std::string path;
  };

  ContextId enter(ContextId outer, const NamedPlace& place);
  ContextId enter_native(ContextId outer, const NamedPlace& place);
  ContextId enter_frame(ContextId outer, const SourceFrame& frame);
  std::string module_path(const NamedPlace& place) const;
  wire::StackId stack_of_node(std::uint64_t id) const;

  Trace* trace_;
  std::unordered_map<wire::PlaceId, NamedPlace> places_;
  std::unordered_map<wire::StackId, wire::Stack> stacks_;
  std::unordered_map<wire::StackId, ContextId> contexts_;
  /// By address and time.
  std::multimap<std::pair<std::uint64_t, wire::Time>, ModuleEvent> modules_;
  std::unordered_map<std::uint64_t, wire::GraphNode> graph_nodes_;
  /// By binary.
  std::map<std::string, std::set<std::uint64_t>> native_calls_;
  std::map<std::string, Symbols> symbols_;
};

}  // namespace perfgate
