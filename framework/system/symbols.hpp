#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/system/files.hpp"

namespace perfgate {

struct SourceFrame {
  /// Demangled. Either may be empty.
  std::string function;
  std::string file;
  std::uint32_t line = 0;

  bool operator==(const SourceFrame&) const = default;
};

/// For each address, the function that it is in, and then each that was inlined there.
using Symbols = std::map<std::uint64_t, std::vector<SourceFrame>>;

/// Asks binutils' addr2line about addresses in a program or library. Empty without either.
Symbols look_up_symbols(const Path& binary, const std::set<std::uint64_t>& addresses);

}  // namespace perfgate
