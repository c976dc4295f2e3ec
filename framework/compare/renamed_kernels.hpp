#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/compare/diff.hpp"

namespace perfgate {

/// A kernel that took over work from a kernel scope, under a name that its glob does not match.
struct Successor {
  /// From the least likely to the most.
  enum class Kinship { none, same_class, same_family };

  const Record* kernel = nullptr;
  /// The part of its launches that the baseline did not have outside the scope.
  double share = 1;
  Kinship kinship = Kinship::none;

  double time() const;
};

/// How many launches fewer than in the baseline `scope` has; zero unless it is a kernel glob.
double lost_launches(const Scope& scope, const Diff& diff);

/// If it lost any, the kernels outside it that are new, or that do its kind of work and are
/// launched more often. The likeliest comes first.
std::vector<Successor> find_successors(const Scope& scope, const Diff& diff);

/// For a kernel scope that now matches nothing, the name of the kernel that most likely does its
/// work, if any.
std::optional<std::string> likely_successor(const Scope& scope, const Diff& diff);

}  // namespace perfgate
