#pragma once

#include <string>

#include "framework/model/trace.hpp"
#include "framework/model/window.hpp"

namespace perfgate {

/// The fewest steps that are measured of a program which does not end soon.
inline constexpr int k_fewest_max_steps = 20;

struct WindowChoice {
  Window window;
  /// A sentence.
  std::string reason;
  /// A clause on what it leaves out, if that is much of the work.
  std::string left_out;
  bool counts_start_up = false;
};

/// The part of such a run that is the program's work, without its noisier set-up. If the program
/// `was_ended` by us, the window has `max_steps`.
WindowChoice choose_window(const Trace& trace, bool was_ended);

}  // namespace perfgate
