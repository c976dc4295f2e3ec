#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/diagnosis/evidence.hpp"

namespace perfgate::diagnosis {

/// The counters that `counters = "explain"` reads.
std::vector<std::string> explaining_counters();

/// Whether they were read for `kernel`.
bool can_explain(const Record& kernel);

/// What hardware counters say of a slower kernel, in sentences.
struct Bottleneck {
  std::string evidence;
  /// Empty if no counter accounts for the change.
  std::string next_step;
};

/// Nothing unless both sides have those counters for `kernel`.
///
/// Many counters move with any change, and the largest move is often harmless. So each is weighed
/// by time: the share of the kernel that its hardware unit was busy, times the share of that work
/// which is new.
std::optional<Bottleneck> find_bottleneck(const KernelMove& kernel);

}  // namespace perfgate::diagnosis
