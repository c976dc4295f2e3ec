#include "framework/kernels/kernel_numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_digits = "0123456789";

std::uint64_t leading_number(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// Takes off every "_3" or ".3" at the end, and the list of arguments, such as "_0d1d2de", that
/// Triton 2 appends.
NumberedName split_counters(std::string_view name) {
  const std::size_t arguments = name.rfind("_0d");
  if (arguments != std::string_view::npos &&
      name.find_first_not_of("0123456789cde", arguments + 1) == std::string_view::npos) {
    name = name.substr(0, arguments);
  }
  std::vector<std::uint64_t> numbers;
  for (;;) {
    const std::size_t separator = name.find_last_not_of(k_digits);
    if (separator == std::string_view::npos || separator + 1 == name.size() ||
        (name[separator] != '_' && name[separator] != '.')) {
      return {std::string(name), {numbers.rbegin(), numbers.rend()}};
    }
    numbers.push_back(leading_number(name.substr(separator + 1)));
    name = name.substr(0, name.find_last_not_of("_.", separator) + 1);
  }
}

/// A number that a person wrote, as in "pass_2", is part of the name, so the generator must show.
bool is_generated(std::string_view name, std::string_view stem) {
  return name.find_first_of("(<:") == std::string_view::npos &&
         (name.starts_with("triton_") || name.starts_with("wrapped_") || stem == "fusion" ||
          stem.ends_with("_fusion") || stem.starts_with("gemm_fusion") ||
          name.substr(stem.size()).starts_with('.'));
}

/// Where each __device__ lambda's number starts, in order: it is the last argument of nvcc's tag.
std::vector<std::size_t> device_lambda_numbers(std::string_view text) {
  constexpr std::string_view tag = "__nv_dl_tag<";
  std::vector<std::size_t> starts;
  // For each open '<', whether it is the tag's.
  std::vector<bool> open;
  std::size_t last_other = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '<') {
      open.push_back(text.substr(0, at + 1).ends_with(tag));
    } else if (text[at] == '>' && !open.empty()) {
      if (open.back()) {
        starts.push_back(last_other + 1);
      }
      open.pop_back();
    }
    if (std::string_view("0123456789u>").find(text[at]) == std::string_view::npos) {
      last_other = at;
    }
  }
  return starts;
}

NumberedName split_lambda_numbers(std::string_view text) {
  // As GCC's demangler writes a lambda, as NVIDIA's does, and as Clang names one.
  constexpr auto openings = std::to_array<std::string_view>({")#", "(instance ", "$_"});
  const std::vector<std::size_t> tagged = device_lambda_numbers(text);
  NumberedName name;
  for (std::size_t at = 0; at < text.size();) {
    const auto precedes = [&](std::string_view opening) { return name.stem.ends_with(opening); };
    if (k_digits.find(text[at]) != std::string_view::npos &&
        (std::ranges::any_of(openings, precedes) || std::ranges::binary_search(tagged, at))) {
      name.numbers.push_back(leading_number(text.substr(at)));
      at = std::min(text.find_first_not_of(k_digits, at), text.size());
    } else {
      name.stem += text[at++];
    }
  }
  return name;
}

}  // namespace

std::optional<NumberedName> split_numbers(std::string_view demangled) {
  if (NumberedName name = split_counters(demangled); is_generated(demangled, name.stem)) {
    return name;
  }
  NumberedName name = split_lambda_numbers(demangled);
  return name.numbers.empty() ? std::nullopt : std::optional(std::move(name));
}

bool matches_renumbered(std::string_view pattern, std::string_view demangled) {
  NumberedName glob = split_counters(pattern.substr(0, pattern.find_last_not_of('*') + 1));
  // In "triton_*_3" the number is all that picks a kernel.
  if (glob.numbers.empty() || glob.stem.ends_with('*')) {
    glob = split_lambda_numbers(pattern);
  }
  const std::optional<NumberedName> name =
      glob.numbers.empty() ? std::nullopt : split_numbers(demangled);
  return name && glob_match(glob.stem, name->stem);
}

}  // namespace perfgate
