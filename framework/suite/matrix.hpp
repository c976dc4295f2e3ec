#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "framework/suite/entry.hpp"
#include "framework/system/process.hpp"

namespace perfgate::suite_file {

struct Axis {
  std::string name;
  /// Never empty, and all different.
  std::vector<std::string> values;
};

/// Axes in the order written. With none, there is one combination.
using Matrix = std::vector<Axis>;

/// Reads the value of a `matrix` key.
Matrix read_matrix(const Entry& entry);

/// The number of combinations, or `limit` + 1 if there are more than `limit`.
std::size_t count_combinations(const Matrix& matrix, std::size_t limit);

/// Each axis's value in the combination numbered `index`. The last axis changes fastest.
Variables combination(const Matrix& matrix, std::size_t index);

}  // namespace perfgate::suite_file
