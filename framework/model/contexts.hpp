#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "framework/model/events.hpp"
#include "framework/model/interned.hpp"

namespace perfgate {

/// A place in the program, as a node of a tree. Every visit to it shares the node.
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

/// Gives each range a node below that of the innermost range which encloses it, and any other span
/// the node of the innermost range open at its start. Ranges count for all threads of a process,
/// since PyTorch launches a backward pass from another thread than the one that opened its range.
/// A span keeps a module, operator or frame that its source gave it.
///
/// Both lists must be sorted as in a finished trace.
void assign_contexts(std::span<Span> calls, std::span<Span> spans, Contexts& contexts);

}  // namespace perfgate
