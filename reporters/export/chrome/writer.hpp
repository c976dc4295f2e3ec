#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "framework/model/intervals.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate::chrome_export {

/// `text` as a JSON string, with invalid UTF-8 replaced.
std::string json_string(std::string_view text);

/// A row of the timeline, as the format addresses it.
struct Track {
  std::uint32_t pid = 0;
  std::uint32_t tid = 0;

  auto operator<=>(const Track&) const = default;
};

/// Writes JSON text to a file a block at a time.
class Writer {
 public:
  /// Times are written as microseconds after `base`, which none may precede. Readers hold them in
  /// doubles, which are too coarse for nanoseconds since the epoch.
  Writer(AtomicFile& file, Nanos base) : file_(&file), base_(base) {}

  template <typename... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Values>(values)...);
  }

  /// These start an element of `traceEvents` and leave its object open. `name` is a JSON string.
  void open(char phase, std::string_view category, std::string_view name, Track track, Nanos time);
  void open_slice(std::string_view category, std::string_view name, Track track, Interval time);

  /// A whole event that gives a process or a thread a property, whose `value` is JSON.
  void describe(Track track, std::string_view event, std::string_view key, std::string_view value);

  void flush();

 private:
  void print_time(std::string_view key, Nanos time);

  AtomicFile* file_;
  Nanos base_;
  fmt::memory_buffer text_;
  std::string_view separator_;
};

}  // namespace perfgate::chrome_export
