#include "framework/kernels/kernel_family.hpp"

#include <array>
#include <cctype>
#include <charconv>

#include "framework/kernels/kernel_names.hpp"
#include "framework/kernels/kernel_numbers.hpp"
#include "framework/kernels/kernel_tiles.hpp"

namespace perfgate {
namespace {

/// Namespaces that nvcc names after a hash of the source's path.
constexpr auto k_hashed_namespaces = std::to_array<std::string_view>({"_GLOBAL__N_", "_INTERNAL_"});

/// Where the identifier from `start` on ends.
std::size_t identifier_end(std::string_view text, std::size_t start) {
  while (start < text.size() &&
         (std::isalnum(static_cast<unsigned char>(text[start])) != 0 || text[start] == '_')) {
    ++start;
  }
  return start;
}

/// In a mangled name nothing ends a namespace, but its length comes before it.
std::string without_hashes(std::string text, bool mangled) {
  for (const std::string_view opening : k_hashed_namespaces) {
    for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
      std::size_t length = 0;
      if (!mangled) {
        text.replace(at, identifier_end(text, at) - at, opening);
      } else if (at >= 2 && std::from_chars(&text[at - 2], &text[at], length).ptr == &text[at]) {
        at -= 2;
        text.replace(at, length + 2, opening);
      }
    }
  }
  return text;
}

}  // namespace

std::string unhashed_name(std::string_view name) {
  const std::string demangled = demangle(name);
  // Only the mangled name still has the arguments that tell such kernels apart.
  if (const std::size_t start = name.find("_Z");
      is_abridged(demangled) && start != std::string_view::npos) {
    return without_hashes(std::string(name.substr(start)), true);
  }
  return without_hashes(demangled, false);
}

std::string kernel_family(std::string_view name) {
  std::string unhashed = unhashed_name(name);
  if (const std::optional<NumberedName> numbered = split_numbers(unhashed)) {
    return numbered->stem;
  }
  return has_tiles(name) ? without_tiles(unhashed) : unhashed;
}

}  // namespace perfgate
