#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framework/model/step_marker.hpp"

namespace perfgate {

/// The part of a run that is measured.
struct Window {
  enum class Kind { all, nvtx, profiler, steps };
  static constexpr int k_usual_skip = 2;
  static constexpr int k_max_skip = 1'000'000'000;

  Kind kind = Kind::all;
  /// For `nvtx`, a glob on range names.
  std::string pattern;
  /// For `steps`, how many of each process's first steps are left out. With the usual number, so
  /// is any further warm-up.
  int skip_steps = k_usual_skip;

  // These two are not in its spelling, so baselines compare whatever they are.
  /// It closes for good once it holds so many steps of a process.
  std::optional<int> max_steps;
  /// How another run's steps were found. That way is tried first.
  std::optional<StepMarker> marker;

  bool operator==(const Window&) const = default;
};

/// "all", "profiler", "nvtx:GLOB", "steps", or "steps:skip=5" for an unusual skip.
std::string to_string(const Window& window);

/// The inverse of `to_string`. Throws an Error without a place, and with a suggestion.
Window parse_window(std::string_view text);

}  // namespace perfgate
