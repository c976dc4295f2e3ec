#pragma once

#include <string>
#include <string_view>

#include "reporters/document/text.hpp"

/// Text in Markdown. Forges find mentions, references, links and emoji after backslash escapes are
/// resolved, so only code keeps text inert.
namespace perfgate::doc {

/// Where text goes. A table splits its rows at `|` even inside code, and in the summary of a fold
/// Markdown is not read, but HTML is.
enum class Within { paragraph, table, summary };

/// `text` on one line, with the words that could act as code.
std::string markdown_text(const Text& text, Within within = Within::paragraph);

/// The lines of `log` as a fenced block; empty if it has none.
std::string fenced(std::string_view log);

}  // namespace perfgate::doc
