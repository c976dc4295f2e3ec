#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace perfgate::probe {

/// Unlike wcstombs, it does not depend on the workload's locale. A code that is too large becomes
/// the largest.
inline void append_utf8(std::string& text, std::uint32_t code) {
  code = std::min(code, 0x10FFFFU);
  const int continuations = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
  const std::uint32_t lead = continuations == 0 ? 0 : 0xFF80U >> continuations;
  text += static_cast<char>(lead | code >> (6 * continuations));
  for (int i = continuations - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
  }
}

}  // namespace perfgate::probe
