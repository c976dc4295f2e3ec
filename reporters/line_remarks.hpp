#pragma once

#include <string>
#include <vector>

#include "framework/model/report.hpp"

namespace perfgate {

/// What a forge is to show beside a line. Nothing here is escaped.
struct LineRemark {
  enum class Level { notice, warning, error };

  Level level = Level::notice;
  /// Its file is empty if it has no line to go on.
  Place place;
  /// The finding's rule, or the check's metric.
  std::string rule;
  std::string title;
  std::string message;
  /// What it is about, in words that stay the same when lines move and figures change.
  std::string subject;
};

/// The most urgent first: workloads that could not be measured, the lines behind findings, and the
/// budgets that failed or are inconclusive. Many checks of one budget share a remark.
std::vector<LineRemark> line_remarks(const Report& report);

}  // namespace perfgate
