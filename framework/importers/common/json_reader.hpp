#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/error.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// Pulls values from a JSON file of any size, in constant memory and without copying those that are
/// skipped. A view that it returns lasts until the next call. Faults are Errors with a line.
///
/// Kineto prints its JSON by hand, so what it is known to let through is accepted: bare `inf`,
/// `nan` and `N/A`, control characters and stray backslashes in strings, and a comma that ends a
/// list.
class JsonReader {
 public:
  explicit JsonReader(const Path& path);
  /// Reads `text`, which stands for a part of the file `path`.
  JsonReader(Path path, std::string text);
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;

  /// Steps into the next value if it is of that kind, and otherwise leaves it unread.
  bool enter_object() { return enter('{'); }
  bool enter_array() { return enter('['); }
  /// The key of the next member, whose value must then be read; nothing at the object's end.
  std::optional<std::string_view> next_key();
  /// Whether the array has another element, which must then be read.
  bool next_element() { return next_item(']'); }

  /// A string's contents, or a number or word as written. Skips anything else, giving no text.
  std::string_view text();
  /// Checks the next value's syntax and drops it.
  void skip() { skip(0); }
  /// Fails unless only white space is left.
  void expect_end();

  /// Calls `visit` with each key of the next value, or skips it if it is no object.
  template <typename Visit>
  void members(Visit visit) {
    if (!enter_object()) {
      return skip();
    }
    while (const auto key = next_key()) {
      visit(*key);
    }
  }

  /// Calls `visit` before each element of the next value, or skips it if it is no array.
  template <typename Visit>
  void elements(Visit visit) {
    if (!enter_array()) {
      return skip();
    }
    while (next_element()) {
      visit();
    }
  }

  /// Says how much of a text it could make sense of; nothing if none.
  using Salvage = std::function<std::optional<std::size_t>(std::string_view)>;

  /// Has `read` read the next value of an object or array. If that is not valid, `salvage` is given
  /// the text from there on, or at least 256 KiB of it, and reading goes on after what it took.
  template <typename Read, typename Take>
  void read_or_salvage(Read read, Take salvage) {
    const Place start = keep_from_here();
    try {
      read();
      expect_separator();
    } catch (const Error&) {
      if (!return_to(start, salvage)) {
        throw;
      }
    }
    kept_from_.reset();
  }

  const Path& path() const { return path_; }

  /// Throws an Error at the current place.
  [[noreturn]] void fail(std::string_view cause,
                         std::string_view remedy = "copy or record the file again") const;

 private:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t line = 0;
    std::uint64_t line_start = 0;
  };

  Place keep_from_here();
  bool return_to(const Place& place, const Salvage& salvage);
  void expect_separator();
  char peek();
  bool enter(char opener);
  bool next_item(char closer);
  void skip(int depth);
  std::string_view read_string();
  std::string_view read_word();
  bool refill();
  [[noreturn]] void fail_expecting(std::string_view expected);
  std::uint64_t offset() const { return dropped_ + (at_ - buffer_.data()); }

  Path path_;
  std::optional<ReadAhead> input_;
  /// The unread text is from `at_` to `end_`, where a zero byte stops every scan.
  std::string buffer_;
  char* at_;
  char* end_;
  std::uint64_t dropped_ = 0;
  /// The offset from which text stays in the buffer once it has been read.
  std::optional<std::uint64_t> kept_from_;
  std::uint64_t line_ = 1;
  std::uint64_t line_start_ = 0;
  bool just_entered_ = false;
  std::string unescaped_;
  std::string key_;
};

}  // namespace perfgate
