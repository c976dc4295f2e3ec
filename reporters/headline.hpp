#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "framework/model/report.hpp"
#include "reporters/terminal.hpp"

namespace perfgate {

/// What happened, for the top of a report. Nothing in it is escaped.
struct Headline {
  /// Undecided if nothing but inconclusive checks keeps the gate from passing.
  enum class Result { passed, undecided, failed };

  Result result = Result::failed;
  /// A pass with inconclusive checks is a warning.
  Tone tone = Tone::bad;
  /// At least one. Of a failed gate, each reason, worst first: "2 checks regressed in train/mnist".
  /// Otherwise how many checks passed, and what else is worth knowing.
  std::vector<std::string> clauses;

  /// Whether the report's exit code is other than zero.
  bool failed() const { return result != Result::passed; }

  /// The result in lower case.
  std::string_view word() const;

  /// The clauses as one line.
  std::string text() const;
};

Headline headline(const Report& report);

}  // namespace perfgate
