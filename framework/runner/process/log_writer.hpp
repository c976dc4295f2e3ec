#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "framework/system/files.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

/// Writes a program's output to its log. No secret is ever in the file, and of a long output only
/// the head and the tail are. The head is written line by line as it comes.
class LogWriter {
 public:
  /// About how much is kept of either end.
  static constexpr std::size_t k_kept = std::size_t{4} << 20U;

  /// What starts the line that stands for the middle.
  static constexpr std::string_view k_gap = "\n[perfgate left out ";

  /// Throws an Error if the file cannot be made.
  LogWriter(Path path, Secrets secrets);

  /// Never fails, since the program must be seen to its end.
  void add(std::string_view output);

  /// Writes the rest. Throws an Error if anything could not be written.
  void finish();

 private:
  void drop_middle();
  void write(std::string_view text);

  Path path_;
  Secrets secrets_;
  Descriptor file_;
  /// What is not written yet, unmasked.
  std::string pending_;
  std::size_t written_ = 0;
  std::uint64_t dropped_ = 0;
  int error_number_ = 0;
};

}  // namespace perfgate
