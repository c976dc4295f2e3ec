#pragma once

#include <string>

#include "framework/base/names.hpp"

namespace perfgate {

/// What tells one step of a program from the next.
struct StepMarker {
  /// In the order in which they are tried.
  enum class Kind { profiler, optimizer, xla, range, graph, kernels };

  Kind kind{};
  /// For `xla`, the program. For `range`, its name with each number as "#".
  std::string name;
  /// For `graph` and `kernels`, the launches of a typical step.
  int launches = 0;

  /// Whether the program says that these are its steps. The others are inferred.
  bool is_declared() const { return kind <= Kind::optimizer; }
  /// Whether it takes a record of launches to see it, which a light run lacks.
  bool is_in_launches() const { return kind >= Kind::graph; }

  bool operator==(const StepMarker&) const = default;
};
inline constexpr EnumNames<StepMarker::Kind, 6> k_step_marker_names{
    {"profiler", "optimizer", "xla", "range", "graph", "kernels"}};

/// Whether both mark the same loop, as far as can be told across revisions. A step that changes
/// its launches threefold is more likely a loop within that one, or around it.
bool mark_the_same(const StepMarker& one, const StepMarker& other);

/// For the `name` of a marker whose kind has one, with any number in the place of each.
std::string glob_of(const StepMarker& marker);

/// "the optimizer", "the XLA program jit_train_step".
std::string to_string(const StepMarker& marker);

}  // namespace perfgate
