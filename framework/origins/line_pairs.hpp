#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "framework/model/source_line.hpp"

namespace perfgate {

/// A number for each line of two revisions, which is the same for lines that correspond. It is the
/// index of a current line, or for a line that only the baseline has, beyond those.
struct LineIds {
  std::vector<std::uint32_t> baseline;
  std::vector<std::uint32_t> current;
};

/// Pairs the user's lines by their text, though they moved, even to another function or file, and
/// then edited lines by the words that they share. The lines of a library's function count as one.
LineIds pair_lines(std::span<const SourceLine> baseline, std::span<const SourceLine> current);

/// The names and numbers in a line of code.
std::vector<std::string_view> words_of(std::string_view code);

}  // namespace perfgate
