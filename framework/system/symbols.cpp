#include "framework/system/symbols.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "framework/base/text.hpp"
#include "framework/system/process.hpp"

namespace perfgate {
namespace {

/// Keeps a command far below the system's limit.
constexpr std::size_t k_addresses_at_once = 5000;

/// `place` is "FILE:LINE", perhaps with a remark after it, and "??" or "?" for what is unknown.
SourceFrame source_frame(std::string_view function, std::string_view place) {
  SourceFrame frame{.function = std::string(function == "??" ? "" : function)};
  place = place.substr(0, place.rfind(" (discriminator"));
  const std::size_t colon = place.rfind(':');
  frame.line = parse_digits<std::uint32_t>(place.substr(colon + 1)).value_or(0);
  frame.file = frame.line != 0 ? place.substr(0, colon) : "";
  return frame;
}

/// Each address is on a line of its own, with two lines for each frame, the innermost first.
void add_symbols(std::string_view output, Symbols& symbols) {
  const std::vector<std::string_view> lines = split(output, '\n');
  std::vector<SourceFrame>* frames = nullptr;
  for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
    if (lines[at].starts_with("0x")) {
      frames = &symbols[std::strtoull(std::string(lines[at]).c_str(), nullptr, 16)];
    } else if (frames != nullptr) {
      frames->insert(frames->begin(), source_frame(lines[at], lines[at + 1]));
      ++at;
    }
  }
}

}  // namespace

Symbols look_up_symbols(const Path& binary, const std::set<std::uint64_t>& addresses) {
  Variables variables = current_variables();
  variables["LC_ALL"] = "C";
  // It would otherwise fetch debug information from the network.
  variables.erase("DEBUGINFOD_URLS");
  Symbols symbols;
  for (auto next = addresses.begin(); next != addresses.end();) {
    std::vector<std::string> command{"addr2line", "-aCfi", "-e", binary.string()};
    for (; next != addresses.end() && command.size() < k_addresses_at_once; ++next) {
      command.push_back(fmt::format("{:#x}", *next));
    }
    add_symbols(ask_program(command, variables).output.value_or(""), symbols);
  }
  return symbols;
}

}  // namespace perfgate
