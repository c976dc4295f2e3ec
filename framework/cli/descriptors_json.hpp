#pragma once

#include <string>

#include "framework/cli/commands.hpp"

namespace perfgate::cli {

/// The commands of `program`, and the suite keys, metrics, rules and formats, each with all that it
/// says of itself. The manual's reference pages are made from this.
std::string descriptors_json(const CLI::App& program);

}  // namespace perfgate::cli
