#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "framework/model/origins.hpp"
#include "framework/model/trace.hpp"
#include "framework/origins/source_tree.hpp"

namespace perfgate {

/// Turns the contexts of a trace into stacks of source lines, and tells the user's code from that
/// of libraries. The user's is what lies in the tree, outside any installed packages; for a program
/// that has nothing there, it is all that is not installed or generated.
class SourceStacks {
 public:
  /// Both must outlive this.
  SourceStacks(const Trace& trace, SourceTree& tree);

  /// Without costs. It leaves out frames that only pass a call on, and the middle of a long way
  /// through libraries.
  Stack read(ContextId context);

  /// What the stacks so far refer to.
  const std::vector<SourceLine>& lines() const { return lines_; }

 private:
  /// A line that has only its file.
  const SourceLine& file_named(NameId name);
  std::optional<std::uint32_t> line_at(const Context& frame);
  void push(Stack& stack, std::uint32_t line) const;

  const Trace* trace_;
  SourceTree* tree_;
  bool runs_in_tree_ = false;
  std::map<NameId, SourceLine> files_;
  std::map<std::tuple<NameId, NameId, std::uint32_t>, std::optional<std::uint32_t>> ids_;
  std::vector<SourceLine> lines_;
};

/// The position in `stack` of the line that answers for it: the innermost of the user's that has a
/// number, or else of the user's, or else of all. Nothing for a stack without lines.
std::optional<std::size_t> answering_frame(const Stack& stack, std::span<const SourceLine> lines);

}  // namespace perfgate
