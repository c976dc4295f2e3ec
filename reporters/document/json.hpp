#pragma once

#include <string>

#include "reporters/document/table.hpp"

namespace perfgate::doc {

/// An array with an object for each row, which has no keys for empty cells; or one object, from
/// each row's first cell to its second.
enum class JsonShape { rows, mapping };

/// Appends `table`, indented as a member of the outermost object. No text can act on a terminal.
void append_json(std::string& json, const Table& table, JsonShape shape = JsonShape::rows);

}  // namespace perfgate::doc
