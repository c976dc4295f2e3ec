#pragma once

#include <fmt/format.h>

#include <string>

#include "framework/model/trace.hpp"

namespace perfgate::test {

/// A context's path, as in "main:3 [layers.0] forward:12 <aten::linear>". Ranges are left out.
inline std::string stack_text(const Trace& trace, ContextId id) {
  std::string text;
  for (; trace.contexts[id].kind > Context::Kind::range; id = trace.contexts[id].parent) {
    const Context& node = trace.contexts[id];
    const std::string& name = trace.names[node.name];
    const std::string own = node.kind == Context::Kind::frame
                                ? fmt::format("{}:{}", name, node.line)
                            : node.kind == Context::Kind::module ? fmt::format("[{}]", name)
                                                                 : fmt::format("<{}>", name);
    text = text.empty() ? own : fmt::format("{} {}", own, text);
  }
  return text;
}

}  // namespace perfgate::test
