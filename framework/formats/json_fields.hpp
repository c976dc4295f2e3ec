#pragma once

#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/base/units.hpp"
#include "framework/formats/json.hpp"

/// `json_of` writes a record, and `read_into` reads it, from one list of its fields. That is a
/// function in this namespace:
///
///     void describe(auto& field, Stored<Reading> auto& reading) {
///       field("value", reading.value);
///       field("unit", reading.unit, k_unit_names);
///       field.or_default("note", reading.note);
///     }
///
/// Reading passes over keys that it does not know. It requires the others, but for an optional and
/// for `or_default`, which is how to add a field to a released format. `if_set` is like that, and
/// writes no key for an empty value. Overload both functions for a type that is no record.
namespace perfgate {

/// A `Record`, which is const while it is written.
template <typename Value, typename Record>
concept Stored = std::same_as<std::remove_const_t<Value>, Record>;

template <typename Value>
Json json_of(const Value& value);
template <typename Value>
void read_into(const JsonField& field, Value& value);

template <typename Enum, std::size_t Size>
Json json_of(Enum value, const EnumNames<Enum, Size>& names) {
  return names.of(value);
}

template <typename Enum, std::size_t Size>
void read_into(const JsonField& field, Enum& value, const EnumNames<Enum, Size>& names) {
  const std::optional<Enum> found = names.find(field.text());
  if (!found) {
    field.reject("a known name, such as '" + std::string(names.all[0]) + "'");
  }
  value = *found;
}

template <typename Value>
Json json_of(const std::vector<Value>& values) {
  Json list = Json::array();
  for (const Value& value : values) {
    list.push_back(json_of(value));
  }
  return list;
}

template <typename Value>
void read_into(const JsonField& field, std::vector<Value>& values) {
  for (const JsonField& item : field.items()) {
    read_into(item, values.emplace_back());
  }
}

struct FieldWriter {
  void operator()(const char* key, const auto& value, const auto&... names) {
    object[key] = json_of(value, names...);
  }
  template <typename Value>
  void operator()(const char* key, const std::optional<Value>& value, const auto&... names) {
    object[key] = value ? json_of(*value, names...) : Json();
  }
  void or_default(const char* key, const auto& value) { (*this)(key, value); }
  template <typename Value>
  void if_set(const char* key, const Value& value) {
    if (value != Value{}) {
      (*this)(key, value);
    }
  }

  Json object = Json::object();
};

struct FieldReader {
  void operator()(const char* key, auto& value, const auto&... names) const {
    read_into(object[key], value, names...);
  }
  template <typename Value>
  void operator()(const char* key, std::optional<Value>& value, const auto&... names) const {
    if (const std::optional<JsonField> field = object.find(key)) {
      read_into(*field, value.emplace(), names...);
    }
  }
  void or_default(const char* key, auto& value) const {
    if (object.find(key)) {
      (*this)(key, value);
    }
  }
  void if_set(const char* key, auto& value) const { or_default(key, value); }

  JsonField object;
};

template <typename Value>
Json json_of(const Value& value) {
  if constexpr (std::is_same_v<Value, double>) {
    return json_number(value);
  } else if constexpr (std::is_same_v<Value, Nanos>) {
    return value.count();

  } else if constexpr (FieldWriter fields; requires { describe(fields, value); }) {
    describe(fields, value);
    return std::move(fields.object);
  } else {
    return value;
  }
}

template <typename Value>
void read_into(const JsonField& field, Value& value) {
  if constexpr (std::is_same_v<Value, std::string>) {
    value = field.text();
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = field.flag();
  } else if constexpr (std::is_same_v<Value, int>) {
    value = field.count();
  } else if constexpr (std::is_same_v<Value, double>) {
    value = field.number();
  } else if constexpr (std::is_same_v<Value, std::map<std::string, std::string>>) {
    value = field.named_texts();
  } else if constexpr (std::is_same_v<Value, Nanos>) {
    if (field.number() < 0 || field.number() > 9e18) {
      field.reject("a duration");
    }
    value = Nanos(static_cast<Nanos::rep>(field.number()));
  } else {
    const FieldReader fields{field};
    describe(fields, value);
  }
}

}  // namespace perfgate
