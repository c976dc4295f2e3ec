#pragma once

#include <nlohmann/json.hpp>

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/system/files.hpp"

/// What JSON formats share. It is slow to compile, so public headers do not include it.
namespace perfgate {

using Json = nlohmann::ordered_json;

/// Indented JSON in which a list of plain values stays on one line, so that diffs are short. So
/// does everything below the first `levels`.
std::string format_json(const Json& document, int levels = std::numeric_limits<int>::max());

/// A whole number without a decimal point, any other as it is, and null for nothing.
Json json_number(std::optional<double> value);

/// A value in a document that is being read. A value that is missing or of the wrong type throws an
/// Error without a place, whose cause gives the path to it.
class JsonField {
 public:
  explicit JsonField(const Json& value, std::string path = {});

  JsonField operator[](const std::string& key) const;
  /// Nothing if the key is absent or null.
  std::optional<JsonField> find(const std::string& key) const;
  std::vector<JsonField> items() const;
  /// The items of the list under `key`; none if the key is absent.
  std::vector<JsonField> optional_items(const std::string& key) const;
  std::vector<std::string> keys() const;

  bool is_number() const { return value_->is_number(); }
  bool is_object() const { return value_->is_object(); }
  bool is_list() const { return value_->is_array(); }
  std::string text() const;
  bool flag() const;
  double number() const;
  /// A whole number from 0 to 2^31 - 1.
  int count() const;
  std::vector<double> numbers() const;
  std::map<std::string, double> named_numbers() const;
  std::map<std::string, std::string> named_texts() const;

  [[noreturn]] void reject(std::string_view expected) const;

 private:
  const Json& as(bool holds, std::string_view expected) const;

  const Json* value_;
  std::string path_;
};

/// The length of the string that starts `text`, with its quotes; all of `text` if it never ends.
std::size_t json_string_length(std::string_view text);

/// `text` with null for NaN and the infinities, in any of C's or Python's spellings.
std::string with_nulls_for_non_finite(std::string_view text);

/// Parses `text`. Throws an Error without a place, whose cause gives the line.
Json parse_json(std::string_view text);

}  // namespace perfgate
