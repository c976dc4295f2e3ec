#pragma once

#include <string>
#include <string_view>

namespace perfgate {

/// Printable lines in which a GitHub runner finds no command: `##[` becomes `## [`, and a `::` that
/// starts a line gets a backslash before it.
std::string without_workflow_commands(std::string_view lines);

enum class LiteralSyntax { json, toml };

/// A quoted string of JSON or TOML, in UTF-8, respelled so that printing it does nothing. DEL, the
/// C1 controls, invisible format controls and the bracket of `##[` become `\u` escapes, so a parser
/// reads the same text.
std::string inert_literal(std::string_view literal, LiteralSyntax syntax = LiteralSyntax::json);

}  // namespace perfgate
