#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framework/importers/common/json_reader.hpp"
#include "framework/model/trace.hpp"

namespace perfgate::chrome {

/// What the members beside `traceEvents` say about how to read the events.
struct Header {
  Nanos base_time{};
  /// Whether there is a `schemaVersion` like Kineto's, a whole number; nothing if there is none.
  std::optional<bool> kineto_schema;
  /// Present in our own exports, which leave nothing to be inferred.
  std::optional<Activities> captured;
  /// Of such an export.
  std::int64_t version = 1;
};

/// Reads the value of the top-level member `key` into `header` and `trace`. Members that we do not
/// know are skipped: users put anything there, environment variables included.
void read_header_member(JsonReader& json, std::string_view key, Header& header, Trace& trace);

/// Skips the value of such a member, even where it is not valid JSON.
void skip_unused_member(JsonReader& json, const std::string& key);

}  // namespace perfgate::chrome
