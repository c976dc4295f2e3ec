#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// One run of a command, to fit a suite to.
struct Trial {
  std::vector<std::string> command;
  /// Relative to the suite's folder.
  Path cwd = ".";
  Trace trace;
  /// What it printed.
  std::string output;
  /// Whether we ended it, having seen enough steps.
  bool was_ended = false;
};

struct Starter {
  /// Short, with a comment for each choice. Its budgets are wide enough for unchanged code to pass.
  std::string suite;
  /// A clause on what its window leaves out, if that is much of the work.
  std::string left_out;
};

/// The steps of a turn, if the sides of a paired run could take turns in that window of a trial.
using StepsInTurn = std::function<std::optional<std::size_t>(const TraceView&, const Window&)>;

Starter starter_for(const Trial& trial, const StepsInTurn& steps_in_turn = {});

}  // namespace perfgate
