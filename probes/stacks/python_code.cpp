#include "probes/stacks/python_code.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "probes/spool/utf8.hpp"
#include "probes/stacks/lifetimes.hpp"
#include "probes/stacks/line_table.hpp"

namespace perfgate::probe {
namespace {

/// How bytes, strings and types start, and as far as `type` any object.
struct ObjectHead {
  Address references;
  Address type;
  std::size_t size;
};

struct StringHead : ObjectHead {
  Address hash;
  std::uint8_t state;
};

struct TypeHead : ObjectHead {
  const char* name;
  std::size_t instance_size;
  std::size_t item_size;
  void (*free_instance)(void*);
};

constexpr std::size_t k_longest_string = 4096;
constexpr std::size_t k_longest_line_table = std::size_t{16} << 20U;

void (*free_code)(void*) = nullptr;

std::optional<std::string> read_bytes(Address from, std::size_t size) {
  std::string bytes(size, '\0');
  return read_safely(from, bytes.data(), size) ? std::optional(std::move(bytes)) : std::nullopt;
}

/// The object that the word at `field` points to, and its start.
template <typename Head>
std::pair<Address, std::optional<Head>> follow(Address field) {
  const Address object = read_safely<Address>(field).value_or(0);
  return {object, read_safely<Head>(object)};
}

std::optional<std::string> string_at(const PythonLayout& layout, Address field) {
  const auto [string, head] = follow<StringHead>(field);
  if (!head || head->size > k_longest_string) {
    return std::nullopt;
  }
  const unsigned width = head->state >> 2U & 7U;
  const bool is_compact = (head->state & 0x20U) != 0;
  const bool is_ascii = (head->state & 0x40U) != 0;
  if (!is_compact || !std::has_single_bit(width)) {
    return std::nullopt;
  }
  const auto units =
      read_bytes(string + (is_ascii ? layout.ascii_data : layout.wide_data), head->size * width);
  if (!units) {
    return std::nullopt;
  }
  std::string text;
  for (std::size_t at = 0; at < units->size(); at += width) {
    std::uint32_t code = 0;
    std::memcpy(&code, &(*units)[at], width);
    // These stand for the bytes of a file's name that were not UTF-8.
    if (code >= 0xDC80 && code <= 0xDCFF) {
      text += static_cast<char>(code & 0xFFU);
    } else {
      append_utf8(text, code);
    }
  }
  return text;
}

std::optional<std::string> line_table_of(const PythonLayout& layout, Address code) {
  const auto [table, head] = follow<ObjectHead>(code + layout.code_lines);
  if (!head || head->size > k_longest_line_table) {
    return std::nullopt;
  }
  return read_bytes(table + layout.bytes_data, head->size);
}

std::int64_t offset_of(const PythonLayout& layout, Address code, Address position) {
  if (layout.minor >= 11) {
    return static_cast<std::int64_t>(position - code - layout.code_instructions);
  }
  return std::int64_t{static_cast<std::int32_t>(position)} * (layout.minor == 10 ? 2 : 1);
}

}  // namespace

std::optional<SourceLine> source_line(const PythonLayout& layout, Address code, Address position) {
  if (code == layout.none) {
    return SourceLine{};
  }
  if (read_safely<Address>(code + offsetof(ObjectHead, type)) != layout.code_type) {
    return std::nullopt;
  }
  auto function = string_at(layout, code + layout.code_name);
  auto file = string_at(layout, code + layout.code_file);
  const auto table = line_table_of(layout, code);
  const auto first = read_safely<std::int32_t>(code + layout.code_first_line);
  if (!function || !file || !table || !first) {
    return std::nullopt;
  }
  // Those between C and Python in 3.12, and those around a constructor from 3.13.
  if (*file == "<shim>" || *file == "__init__") {
    return SourceLine{};
  }
  const std::int64_t line =
      *first + lines_below_first(*table, offset_of(layout, code, position), layout.minor);
  return SourceLine{*std::move(function), *std::move(file),
                    static_cast<std::uint32_t>(std::max<std::int64_t>(line, 1))};
}

bool track_code_lifetimes(const PythonLayout& layout) {
  const auto type = read_safely<TypeHead>(layout.code_type);
  if (!type || read_bytes(address_of(type->name), 4) != "code" ||
      type->instance_size != layout.code_instructions) {
    return false;
  }
  free_code = type->free_instance;
  std::bit_cast<TypeHead*>(layout.code_type)->free_instance = [](void* code) {
    free_code(code);
    lifetimes.end(address_of(code));
  };
  return true;
}

}  // namespace perfgate::probe
