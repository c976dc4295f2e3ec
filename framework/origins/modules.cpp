#include "framework/origins/modules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/base/text.hpp"

namespace perfgate {

std::set<std::string> modules_around(const Trace& trace, ContextId context) {
  std::set<std::string> modules;
  for (; context != 0; context = trace.contexts[context].parent) {
    if (const Context& node = trace.contexts[context]; node.kind == Context::Kind::module) {
      const std::string path = valid_utf8(trace.names[node.name]);
      for (std::size_t end = path.size(); end != std::string::npos && end > 0;
           end = path.rfind('.', end - 1)) {
        modules.insert(path.substr(0, end));
      }
    }
  }
  return modules;
}

std::string common_module(std::span<const std::string> modules) {
  if (modules.empty()) {
    return "";
  }
  const auto is_number = [](std::string_view part) {
    return part == "*" || parse_digits<unsigned>(part).has_value();
  };
  std::vector<std::string_view> common = split(modules.front(), '.');
  for (const std::string& module : modules) {
    const std::vector<std::string_view> parts = split(module, '.');
    std::size_t shared = 0;
    for (; shared < std::min(common.size(), parts.size()); ++shared) {
      if (common[shared] != parts[shared]) {
        if (!is_number(common[shared]) || !is_number(parts[shared])) {
          break;
        }
        common[shared] = "*";
      }
    }
    common.resize(shared);
  }
  const bool says_nothing = std::ranges::count(common, "*") == std::ssize(common);
  return says_nothing ? "" : fmt::format("{}", fmt::join(common, "."));
}

}  // namespace perfgate
