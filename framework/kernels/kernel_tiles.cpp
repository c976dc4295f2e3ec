#include "framework/kernels/kernel_tiles.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <utility>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_class.hpp"
#include "framework/kernels/kernel_names.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_size_digits = "0123456789";

/// How one generator of kernels spells tiles, beyond what all of them share.
struct Dialect {
  /// Globs for its names, which spaces separate.
  std::string_view names;
  /// The words that are dropped. '#' is a size such as "128" or "128x64", and '*' any ending.
  std::string_view words;
  /// What is dropped wherever it stands, in the same notation.
  std::string_view phrases;
};

constexpr std::string_view k_common_words =
    "# tilesize# stage# stages# stage stages warpsize# warpgroupsize# cgasize# cga# sliced# coopA "
    "coopB pingpong cooperative small medium large interior #sm #SM";

constexpr auto k_dialects = std::to_array<Dialect>({
    {"nvjet_*", "h v #cta", ""},
    {"cutlass* *cutlass::Kernel* *cutlass::device_kernel*", "MULTICAST",
     "_epi_tma _epi_nosmem _stream_k _no_breuse _breuse #Sm"},
    // TensorRT-LLM's products and attention for Blackwell, which FlashInfer ships too.
    {"bmm_*_t*x*_sm1* Bmm_*_t*x*_sm1* gemm_*_t*x*_sm1* Gemm_*_t*x*_sm1*",
     "t# t#u# s# et# m# c# #dp#b splitK# sch* eW# lbW# lsfbW#", ""},
    {"fmhaSm1*Kernel_*", "",
     "Q#Kv#Static Q#Kv#Persistent HVPerCta# MultiCtasKv Cga #CtasMma SwapsAb KeepsAb"},
    // DeepGEMM has its tiles, and the side that it multicasts, as template arguments.
    {"*deep_gemm::*gemm*<*", "#u true false", ""},
    // Triton's kernels for experts, of which those with "_p" are persistent.
    {"_matmul_* _p_matmul_*", "p", ""},
    {"kernel_cutlass_*_TiledMMA_*", "", ""},
});

const Dialect* dialect_of(std::string_view demangled) {
  const auto* dialect = std::ranges::find_if(k_dialects, [&](const Dialect& one) {
    return std::ranges::any_of(split(one.names, ' '),
                               [&](std::string_view glob) { return glob_match(glob, demangled); });
  });
  return dialect == k_dialects.end() ? nullptr : dialect;
}

/// The length of the size that starts `text`; zero if none does.
std::size_t size_length(std::string_view text) {
  return text.find_first_of(k_size_digits) == 0
             ? std::min(text.find_first_not_of("0123456789x"), text.size())
             : 0;
}

/// How much of the start of `text` is `pattern`, in which a last '*' takes all the rest.
std::optional<std::size_t> match_length(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  for (const char wanted : pattern) {
    if (wanted == '*') {
      return text.size();
    }
    const std::string_view rest = text.substr(at);
    const std::size_t length =
        wanted == '#' ? size_length(rest) : std::size_t{rest.starts_with(wanted)};
    if (length == 0) {
      return std::nullopt;
    }
    at += length;
  }
  return at;
}

std::string without_phrase(std::string_view text, std::string_view phrase) {
  std::string result;
  while (!text.empty()) {
    const std::optional<std::size_t> length = match_length(phrase, text);
    // A size is passed as a whole, so that a long one is not tried from each of its digits.
    const std::size_t step = length.value_or(std::max<std::size_t>(size_length(text), 1));
    result += text.substr(0, length ? 0 : step);
    text.remove_prefix(step);
  }
  return result;
}

/// What a word that is kept says besides tiling.
std::string without_shape(std::string_view word, bool is_nvjet) {
  // After the layouts of its operands, nvjet gives that of a tile.
  if (is_nvjet && word.size() == 3 && word.find_first_not_of("NT") == std::string_view::npos) {
    return std::string(word.substr(0, 2));
  }
  // The shape of a tensor core's instruction, as in "s64x128x16gemm", follows the tile.
  const std::string_view head = word.substr(0, word.find_first_of(k_size_digits));
  const std::string_view shape = word.substr(head.size(), size_length(word.substr(head.size())));
  if (shape.find('x') != std::string_view::npos && (head == "tensor" || word.ends_with("gemm"))) {
    return std::string(head) + "#" + std::string(word.substr(head.size() + shape.size()));
  }
  return std::string(word);
}

}  // namespace

bool has_tiles(std::string_view name) {
  const std::string demangled = demangle(name);
  return !is_abridged(demangled) && (dialect_of(demangled) != nullptr || library_of(name));
}

std::string without_tiles(std::string text) {
  std::vector<std::string_view> dropped = split(k_common_words, ' ');
  if (const Dialect* dialect = dialect_of(text)) {
    std::ranges::copy(split_at_any(dialect->words, " "), std::back_inserter(dropped));
    for (const std::string_view phrase : split_at_any(dialect->phrases, " ")) {
      text = without_phrase(text, phrase);
    }
  }
  // The CuTe DSL prints an instruction's layouts last, as far as they fit.
  text.resize(std::min(text.find("_TiledMMA_"), text.size()));
  for (const auto& [from, to] :
       {std::pair("(int)", ""), std::pair("(unsigned int)", ""), std::pair("_k_on_", "_k_off_"),
        std::pair("SM100_TMA_2SM_", "SM90_TMA_")}) {
    text = replace_all(text, from, to);
  }

  const bool is_nvjet = text.starts_with("nvjet_");
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, [](unsigned char c) {
                                  return std::isalnum(c) != 0;
                                }));
    // A number after a cast is an enumerator, which may be a data type.
    const bool is_enumerator = result.ends_with(')') && size_length(word) > 0;
    const auto is_word = [&](std::string_view pattern) {
      return match_length(pattern, word) == word.size();
    };
    if (word.empty()) {
      result += rest.front();
    } else if (is_enumerator || std::ranges::none_of(dropped, is_word)) {
      result += without_shape(word, is_nvjet);
    } else if (result.ends_with('_')) {
      result.pop_back();
    }
    rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return result;
}

}  // namespace perfgate
