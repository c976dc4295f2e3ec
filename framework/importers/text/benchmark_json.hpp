#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framework/formats/json.hpp"
#include "framework/importers/common/importer.hpp"

namespace perfgate {

/// Whether a line of `head` starts a JSON object in which `key` is a key, at any depth. A program's
/// own output may come first.
bool has_json_key(std::string_view head, std::string_view key);

/// The text under `key`, if it is there.
std::string text_or(const JsonField& object, const std::string& key, const std::string& otherwise);

/// A harness that writes its results as JSON.
struct BenchmarkTool {
  std::string_view name;
  /// What makes it write them to a file of their own.
  std::string_view flag;
  void (*fill)(const JsonField&, Trace&);
  /// Null, or gives the document that a text which is not valid JSON stands for, if it can tell.
  std::optional<Json> (*salvage)(std::string_view) = nullptr;
};

/// Parses `path`, with NaN and infinities in any of C's spellings read as null, and has `tool` turn
/// it into benchmarks, of which namesakes are then numbered. Lines around the JSON are passed over.
Trace read_benchmark_json(const Path& path, const BenchmarkTool& tool);

}  // namespace perfgate
