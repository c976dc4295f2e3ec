#pragma once

#include <functional>
#include <string_view>

#include "framework/formats/json.hpp"
#include "framework/importers/common/importer.hpp"

namespace perfgate {

/// Whether `head` starts a JSON object in which `key` is a key, at any depth.
bool has_json_key(std::string_view head, std::string_view key);

/// Parses `path`, with NaN and infinities in any of C's spellings read as null, and has `fill` turn
/// it into benchmarks, of which namesakes are then numbered. `tool` names the file's producer in
/// errors.
Trace read_benchmark_json(const Path& path, std::string_view tool,
                          const std::function<void(const JsonField&, Trace&)>& fill);

}  // namespace perfgate
