#include "reporters/document/html/markup.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"

namespace perfgate::html {

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string element(std::string_view tag, std::string_view markup, std::string_view attributes) {
  return markup.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, markup);
}

std::string attribute(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format(" {}='{}'", name, escape(value));
}

}  // namespace perfgate::html
