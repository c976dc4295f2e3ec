#include "framework/formats/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/base/workflow_commands.hpp"
#include "framework/formats/trace_limits.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_max_depth = 64;
constexpr int k_max_values = 20'000'000;
/// Keys keep their order, so each is compared with all before it.
constexpr int k_max_keys = 10'000;
/// Each item of a list has a copy of its path.
constexpr std::size_t k_max_key_in_path = 80;

std::string scalar_text(const Json& value) {
  return inert_literal(value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void append_json(std::string& out, const Json& value, std::size_t indent, int levels) {
  if (!value.is_structured() || value.empty()) {
    out += scalar_text(value);
    return;
  }
  const bool one_line =
      levels <= 0 || (value.is_array() &&
                      std::none_of(value.begin(), value.end(), std::mem_fn(&Json::is_structured)));
  const auto line = [&](std::size_t depth) { return "\n" + std::string(depth, ' '); };
  out += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) {
      out += one_line ? ", " : ",";
    }
    out += one_line ? "" : line(indent + 2);
    out += value.is_object() ? scalar_text(item.key()) + ": " : "";
    append_json(out, *item, indent + 2, levels - 1);
  }
  out += one_line ? "" : line(indent);
  out += value.is_array() ? ']' : '}';
}

/// Not through the parser's callback, which takes quadratic time on a long list of objects.
void check_shape(std::string_view text) {
  if (text.size() > k_largest_whole_file) {
    throw Error("", "it holds more than 512 MiB");
  }
  // How many keys each open list or object has so far, after an entry for the document.
  std::vector<int> keys{0};
  for (int values = 1; !text.empty();
       text.remove_prefix(text[0] == '"' ? json_string_length(text) : 1)) {
    const char c = text[0];
    if (c == '[' || c == '{') {
      keys.push_back(0);
    } else if ((c == ']' || c == '}') && keys.size() > 1) {
      keys.pop_back();
    }
    if (keys.size() - 1 > k_max_depth) {
      throw Error("", "it is nested too deeply: more than 64 levels");
    }
    if (c == ':' && ++keys.back() > k_max_keys) {
      throw Error("", "an object has more than 10,000 keys");
    }
    if ((c == ',' || c == '[' || c == '{') && ++values > k_max_values) {
      throw Error("", "it holds more than 20 million values");
    }
  }
}

double figure(const JsonField& field) {
  if (std::abs(field.number()) > k_largest_figure) {
    field.reject("a measurement: it is beyond 1e50");
  }
  return field.number();
}

}  // namespace

std::string format_json(const Json& document, int levels) {
  std::string out;
  append_json(out, document, 0, levels);
  return out + "\n";
}

Json json_number(std::optional<double> value) {
  if (!value) {
    return nullptr;
  }
  const bool whole = *value == std::round(*value) && std::abs(*value) < 9e18;
  return whole ? Json(static_cast<std::int64_t>(*value)) : Json(*value);
}

JsonField::JsonField(const Json& value, std::string path)
    : value_(&value), path_(std::move(path)) {}

JsonField JsonField::operator[](const std::string& key) const {
  if (std::optional<JsonField> field = find(key)) {
    return *std::move(field);
  }
  throw Error("", fmt::format("'{}{}{}' is missing", path_, path_.empty() ? "" : ".", key));
}

std::optional<JsonField> JsonField::find(const std::string& key) const {
  const auto member = as(value_->is_object(), "an object").find(key);
  if (member == value_->end() || member->is_null()) {
    return std::nullopt;
  }
  return JsonField(*member, (path_.empty() ? "" : path_ + ".") + ellipsize(key, k_max_key_in_path));
}

std::vector<JsonField> JsonField::items() const {
  std::vector<JsonField> fields;
  for (const Json& item : as(is_list(), "a list")) {
    fields.emplace_back(item, fmt::format("{}[{}]", path_, fields.size()));
  }
  return fields;
}

std::vector<JsonField> JsonField::optional_items(const std::string& key) const {
  const std::optional<JsonField> list = find(key);
  return list ? list->items() : std::vector<JsonField>();
}

std::vector<std::string> JsonField::keys() const {
  std::vector<std::string> names;
  for (const auto& member : as(value_->is_object(), "an object").items()) {
    names.push_back(member.key());
  }
  return names;
}

std::string JsonField::text() const {
  return as(value_->is_string(), "a string").get<std::string>();
}

bool JsonField::flag() const {
  return as(value_->is_boolean(), "true or false").get<bool>();
}

double JsonField::number() const {
  return as(is_number(), "a number").get<double>();
}

int JsonField::count() const {
  const bool is_count = is_number() && number() == std::floor(number()) && number() >= 0 &&
                        number() <= std::numeric_limits<int>::max();
  return as(is_count, "a count").get<int>();
}

std::vector<double> JsonField::numbers() const {
  std::vector<double> values;
  values.reserve(value_->size());
  for (const Json& item : as(is_list(), "a list")) {
    // Only a complaint needs an item's path, which costs more than all the rest.
    const bool is_sound = item.is_number() && std::abs(item.get<double>()) <= k_largest_figure;
    values.push_back(is_sound ? item.get<double>() : figure(items()[values.size()]));
  }
  return values;
}

std::map<std::string, double> JsonField::named_numbers() const {
  std::map<std::string, double> numbers;
  for (const std::string& key : keys()) {
    numbers[key] = figure((*this)[key]);
  }
  return numbers;
}

std::map<std::string, std::string> JsonField::named_texts() const {
  std::map<std::string, std::string> texts;
  for (const std::string& key : keys()) {
    texts[key] = (*this)[key].text();
  }
  return texts;
}

const Json& JsonField::as(bool holds, std::string_view expected) const {
  if (!holds) {
    reject(expected);
  }
  return *value_;
}

void JsonField::reject(std::string_view expected) const {
  throw Error("", path_.empty() ? fmt::format("it is not {}", expected)
                                : fmt::format("'{}' is not {}", path_, expected));
}

std::size_t json_string_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == '"') {
      return i + 1;
    }
  }
  return text.size();
}

std::string with_nulls_for_non_finite(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = std::max<std::size_t>(
        1, text[0] == '"' ? json_string_length(text)
                          : std::min(text.find_first_of("\",:[]{} \t\r\n"), text.size()));
    const std::string_view token = text.substr(0, length);
    const std::string word = lower_case(token.substr(token.starts_with('-') ? 1 : 0, 9));
    result += word == "nan" || word == "inf" || word == "infinity" ? "null" : token;
    text.remove_prefix(length);
  }
  return result;
}

Json parse_json(std::string_view text) {
  if (trim(text).empty()) {
    throw Error("", "it is empty");
  }
  check_shape(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (text.find("\n<<<<<<< ") != std::string_view::npos) {
      throw Error("", "it has unresolved merge conflicts");
    }
    if (error.byte > text.size()) {
      throw Error("", "it is cut short");
    }
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    throw Error("", fmt::format("line {} is not valid JSON", line));
  } catch (const Json::out_of_range&) {
    throw Error("", "a number is out of range");
  }
}

}  // namespace perfgate
