#include "framework/kernels/kernel_names.hpp"

#include <cxxabi.h>

#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_numbers.hpp"

namespace perfgate {
namespace {

constexpr const char* k_unknown_arguments = "<...>";

bool is_identifier(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// Takes the Itanium ABI's <source-name>, a length and that many characters, off the front.
std::string_view take_source_name(std::string_view& text) {
  std::size_t length = 0;
  const auto [digits_end, status] = std::from_chars(text.data(), text.data() + text.size(), length);
  const std::string_view rest = text.substr(digits_end - text.data());
  if (status != std::errc{} || length > rest.size()) {
    return {};
  }
  text = rest.substr(length);
  return rest.substr(0, length);
}

/// The qualified function name that opens a mangled name, which is readable at any length.
std::string leading_name(std::string_view mangled) {
  const bool nested = mangled.starts_with("_ZN");
  mangled.remove_prefix(nested ? 3 : 2);
  std::string name;
  do {
    mangled.remove_prefix(mangled.starts_with('L') ? 1 : 0);
    const std::string_view part = take_source_name(mangled);
    if (part.empty()) {
      break;
    }
    name += name.empty() ? "" : "::";
    name += part.starts_with("_GLOBAL__N") ? "(anonymous namespace)" : part;
  } while (nested);
  return name;
}

/// `text` without any part between `open` and its matching `close`.
std::string without_groups(std::string_view text, char open, char close) {
  std::string result;
  int depth = 0;
  for (const char c : text) {
    if (c == open) {
      ++depth;
    } else if (c == close && depth > 0) {
      --depth;
    } else if (depth == 0) {
      result += c;
    }
  }
  return result;
}

/// A function's spelling without what is in round or square brackets: parameters, casts, the ABI
/// tags that Numba adds, and lambdas as Nsight Systems writes them.
std::string without_brackets(std::string_view text) {
  return std::string(trim(without_groups(without_groups(text, '(', ')'), '[', ']')));
}

/// What follows the last space outside template arguments.
std::string_view without_return_type(std::string_view text) {
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    depth += int{text[i] == '<'} - int{text[i] == '>'};
    start = text[i] == ' ' && depth == 0 ? i + 1 : start;
  }
  return text.substr(start);
}

/// False for the names that code generators make up, in which a space means nothing.
bool is_cpp_spelling(std::string_view demangled) {
  return demangled.find_first_of("(<") != std::string_view::npos ||
         demangled.find("::") != std::string_view::npos;
}

/// `text` without the qualifiers of each name in it, except those with template arguments.
std::string without_namespaces(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "::") {
      result += text[i];
      continue;
    }
    // What follows a lambda's enclosing function says nothing; the function's name does.
    if (i + 2 < text.size() && is_identifier(text[i + 2])) {
      result += result.ends_with('>') ? "::" : "";
      while (!result.empty() && is_identifier(result.back())) {
        result.pop_back();
      }
    }
    ++i;
  }
  return result;
}

}  // namespace

std::string demangle(std::string_view name) {
  // With -rdc, nvcc puts a prefix before the mangled names of static kernels.
  const std::size_t start = name.starts_with("__nv_static_") ? name.find("__Z") + 1 : 0;
  const std::string mangled(name.substr(start));
  // Without this test, a kernel called "f" would be demangled as the type "float".
  if (!mangled.starts_with("_Z")) {
    return std::string(name);
  }
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (text) {
    return text.get();
  }
  const std::string leading = leading_name(mangled);
  return leading.empty() ? std::string(name) : leading + k_unknown_arguments;
}

bool is_abridged(std::string_view demangled) {
  return demangled.ends_with(k_unknown_arguments);
}

std::string bare_name(std::string_view name) {
  std::string demangled = demangle(name);
  if (!is_cpp_spelling(demangled)) {
    return demangled;
  }
  const std::string qualified = without_groups(without_brackets(demangled), '<', '>');
  const std::string_view trimmed = trim(qualified);
  const std::string_view bare = trimmed.substr(trimmed.find_last_of(" :") + 1);
  return bare.empty() ? demangled : std::string(bare);
}

std::string readable_name(std::string_view name) {
  std::string demangled = demangle(name);
  if (!is_cpp_spelling(demangled)) {
    return demangled;
  }
  std::string text = demangled;
  // Each comes in the spelling of GCC's demangler and in that of NVIDIA's.
  for (const std::string_view noise :
       {"(anonymous namespace)::", "<unnamed>::", "::operator()() const", "::operator ()() const",
        "::operator()", "::operator ()"}) {
    text = replace_all(text, noise, "");
  }
  text = without_namespaces(without_groups(without_brackets(text), '{', '}'));
  text = std::string(without_return_type(replace_all(text, " >", ">")));
  return text.empty() ? demangled : text;
}

std::string name_in_prose(std::string_view name) {
  return ellipsize(readable_name(name), 64);
}

bool kernel_matches(std::string_view pattern, std::string_view name) {
  return kernel_matches_as_written(pattern, name) || matches_renumbered(pattern, demangle(name));
}

bool kernel_matches_as_written(std::string_view pattern, std::string_view name) {
  const std::string demangled = demangle(name);
  // Only the mangled name still has the template arguments that make a CUTLASS kernel a "gemm".
  return glob_match(pattern, demangled) || glob_match(pattern, bare_name(demangled)) ||
         (is_abridged(demangled) && glob_match(pattern, name));
}

}  // namespace perfgate
