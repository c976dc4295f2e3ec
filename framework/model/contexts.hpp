#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "framework/model/events.hpp"
#include "framework/model/interned.hpp"

namespace perfgate {

/// A place in the program, as a node of a tree. Every visit to it shares the node.
///
/// In a trace with `Activity::stacks`, the context of each launch, copy, memset, sync, allocation
/// and host sample is its stack: a path from the root, outermost first, with no range on it.
/// - A `frame` has a function as `name`, an absolute `file`, and the `line` that was running. A
///   native frame without debug information has its binary as `file`, and no line. Python's
///   pseudo-files keep their names, such as "<string>".
/// - A `module` lies just above the frames of its `forward`. Its name is its dotted path from the
///   root module, as in `named_modules()`: "decoder.layers.7.mlp". The root module has no node.
/// - A `framework_operator` lies below the frame that called it: "aten::item". Those that it calls
///   in turn have no node.
/// - Backward work has the whole path of its forward operator, then a `framework_operator` for the
///   backward function, "AddmmBackward0", and then any frames and operators within that.
/// Where no stack could be had, the context is the root or a range, as in any other trace.
struct Context {
  /// The values are stored in traces.
  enum class Kind : std::uint8_t { root, range, module, framework_operator, frame };

  /// Less than its own id, except in the root.
  ContextId parent = 0;
  Kind kind = Kind::root;
  NameId name = 0;
  /// Zero unless its place in the source is known.
  NameId file = 0;
  std::uint32_t line = 0;

  bool operator==(const Context&) const = default;
};

}  // namespace perfgate

template <>
struct std::hash<perfgate::Context> {
  std::size_t operator()(const perfgate::Context& context) const noexcept {
    return (std::size_t{context.parent} << 32U | context.name) +
           (std::size_t{context.file} << 32U | context.line) * 1'000'003;
  }
};

namespace perfgate {

using Contexts = Interned<Context>;

/// Where a kernel node of a CUDA graph was captured or added.
struct NodeOrigin {
  ProcessId process = 0;
  /// As in the kernels that it runs.
  std::uint32_t graph = 0;
  std::uint32_t graph_node = 0;
  ContextId context = 0;

  auto operator<=>(const NodeOrigin&) const = default;
};

/// Gives each range a node below that of the innermost range which encloses it, and any other span
/// the node of the innermost range open at its start. Ranges count for all threads of a process,
/// since PyTorch launches a backward pass from another thread than the one that opened its range.
/// A span keeps a module, operator or frame that its source gave it.
///
/// Both lists must be sorted as in a finished trace.
void assign_contexts(std::span<Span> calls, std::span<Span> spans, Contexts& contexts);

}  // namespace perfgate
