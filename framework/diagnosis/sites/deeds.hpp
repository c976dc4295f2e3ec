#pragma once

#include <optional>
#include <string>

#include "framework/diagnosis/ranking.hpp"
#include "framework/model/site.hpp"

namespace perfgate::diagnosis {

/// What is known of a site beyond its fields.
struct Conduct {
  /// The function that it calls on the way to the cost, if any.
  std::string callee;
  /// The calls that it added, of those that the ranking counts, and the steps that they are in.
  double calls = 0;
  std::optional<int> steps;
  /// Whether the baseline had none of the cost here, and whether the host mostly sleeps through it.
  bool is_new = false;
  bool is_blocked = false;
};

/// A `Site::summary`.
std::string summary_of(const Site& site, const Ranking& ranking, const Conduct& conduct);

}  // namespace perfgate::diagnosis
