#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfgate {

/// A name split from the numbers that a compiler gave it, which shift when other code changes.
struct NumberedName {
  std::string stem;
  /// In the order written. Empty for the first of XLA's kernels, which has none.
  std::vector<std::uint64_t> numbers;
};

/// For a name with Inductor's or XLA's counter or with numbered lambdas; nothing for any other.
std::optional<NumberedName> split_numbers(std::string_view demangled);

/// Whether `pattern` spells out such numbers, and matches `demangled` once both are without them.
bool matches_renumbered(std::string_view pattern, std::string_view demangled);

}  // namespace perfgate
