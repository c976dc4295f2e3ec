#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// The PyTorch DataLoader that the window waited for the longest.
struct LoaderSummary {
  /// Where the program asks it for batches: "train.py:58". Empty if unknown.
  std::string site;
  /// Those that are known, as Python prints them: "num_workers" is "8", "pin_memory" is "True".
  std::map<std::string, std::string> settings;
  /// The share of the window in which its workers were making batches, averaged over them.
  std::optional<double> workers_busy;
  /// How many other loaders the program used before it first used this one.
  int ordinal = 0;

  bool operator==(const LoaderSummary&) const = default;
};

/// Nothing if the window waited for no DataLoader.
std::optional<LoaderSummary> summarise_loader(const TraceView& window);

/// The batches of the loader that feeds the most steps of the window, as that of training does.
std::size_t batches_in_steps(const TraceView& window);

}  // namespace perfgate
