#include "framework/kernels/kernel_family.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_class.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/kernels/kernel_numbers.hpp"

namespace perfgate {
namespace {

/// Namespaces that nvcc names after a hash of the source's path.
constexpr auto k_hashed_namespaces = std::to_array<std::string_view>({"_GLOBAL__N_", "_INTERNAL_"});

/// Words that say how the work is cut up and scheduled, with any sizes after them taken off.
constexpr auto k_tiling_words = std::to_array<std::string_view>(
    {"", "tilesize", "stage", "stages", "warpsize", "warpgroupsize", "cgasize", "sliced", "coopA",
     "coopB", "pingpong", "cooperative", "small", "medium", "large", "interior"});

bool is_digit(char c) {
  return std::isdigit(static_cast<unsigned char>(c)) != 0;
}

/// Where the letters and digits from `start` on end, or with `underscores`, the identifier.
std::size_t word_end(std::string_view text, std::size_t start, bool underscores) {
  while (start < text.size() && (std::isalnum(static_cast<unsigned char>(text[start])) != 0 ||
                                 (underscores && text[start] == '_'))) {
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
        text.replace(at, word_end(text, at, true) - at, opening);
      } else if (at >= 2 && std::from_chars(&text[at - 2], &text[at], length).ptr == &text[at]) {
        at -= 2;
        text.replace(at, length + 2, opening);
      }
    }
  }
  return text;
}

/// What one word of a library's name says besides tiling: nothing for "128x64" or "stage3".
std::string without_tiling(std::string_view word, bool is_nvjet) {
  // nvjet gives the order of its tiles, and after the layouts of its operands, that of a tile.
  if (is_nvjet && (word == "h" || word == "v" || word == "2cta")) {
    return "";
  }
  if (is_nvjet && word.size() == 3 && word.find_first_not_of("NT") == std::string_view::npos) {
    return std::string(word.substr(0, 2));
  }
  const std::size_t sizes = std::min(word.find_first_of("0123456789"), word.size());
  const std::size_t rest = std::min(word.find_first_not_of("0123456789x", sizes), word.size());
  const std::string_view head = word.substr(0, sizes);
  if (rest == word.size() && std::ranges::count(k_tiling_words, head) > 0) {
    return "";
  }
  // The shape of a tensor core's instruction, as in "s64x128x16gemm", follows the tile.
  if (word.substr(sizes, rest - sizes).find('x') != std::string_view::npos &&
      (head == "tensor" || word.ends_with("gemm"))) {
    return std::string(head) + "#" + std::string(word.substr(rest));
  }
  return std::string(word);
}

std::string without_tiles(std::string text) {
  text = replace_all(replace_all(text, "(int)", ""), "_k_on_", "_k_off_");
  const bool is_nvjet = text.starts_with("nvjet_");
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = word_end(text, at, false);
    if (end == at) {
      result += text[at++];
      continue;
    }
    const std::string_view word = std::string_view(text).substr(at, end - at);
    // A number after a cast is an enumerator, which may be a data type.
    const bool is_enumerator = result.ends_with(')') && is_digit(word.front());
    const std::string kept = is_enumerator ? std::string(word) : without_tiling(word, is_nvjet);
    if (kept.empty() && result.ends_with('_')) {
      result.pop_back();
    }
    result += kept;
    at = end;
  }
  return result;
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

bool has_tiles(std::string_view name) {
  const std::string demangled = demangle(name);
  const auto is_cutlass = [&](std::string_view sign) {
    return demangled.find(sign) != std::string::npos;
  };
  return !is_abridged(demangled) &&
         (is_cutlass("cutlass::Kernel") || is_cutlass("cutlass::device_kernel") ||
          demangled.starts_with("cutlass") || library_of(name));
}

std::string kernel_family(std::string_view name) {
  std::string unhashed = unhashed_name(name);
  if (const std::optional<NumberedName> numbered = split_numbers(unhashed)) {
    return numbered->stem;
  }
  return has_tiles(name) ? without_tiles(unhashed) : unhashed;
}

}  // namespace perfgate
