#include "framework/importers/common/json_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "framework/base/encodings.hpp"
#include "framework/base/error.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_block = std::size_t{256} * 1024;
constexpr std::size_t k_longest_token = std::size_t{16} * 1024 * 1024;
constexpr std::size_t k_longest_salvage = 4 * k_block;
constexpr int k_deepest = 200;

constexpr std::array<bool, 256> byte_set(std::string_view bytes) {
  std::array<bool, 256> set{};
  for (const unsigned char byte : bytes) {
    set.at(byte) = true;
  }
  return set;
}

constexpr auto k_number_bytes = byte_set("0123456789+-.eE");
constexpr auto k_word_bytes = byte_set("0123456789+-.eE/AINafilnrstuy");
constexpr auto k_words = std::to_array<std::string_view>(
    {"true", "false", "null", "inf", "-inf", "nan", "-nan", "NaN", "Infinity", "-Infinity", "N/A"});

const char* span_of(const std::array<bool, 256>& set, const char* from) {
  while (set[static_cast<unsigned char>(*from)]) {
    ++from;
  }
  return from;
}

}  // namespace

JsonReader::JsonReader(const Path& path)
    : path_(path), input_(path), at_(buffer_.data()), end_(at_) {}

JsonReader::JsonReader(Path path, std::string text)
    : path_(std::move(path)),
      buffer_(std::move(text)),
      at_(buffer_.data()),
      end_(at_ + buffer_.size()) {}

std::optional<std::string_view> JsonReader::next_key() {
  if (!next_item('}')) {
    return std::nullopt;
  }
  if (peek() != '"') {
    fail_expecting("a key");
  }
  std::string_view key = read_string();
  if (*at_ != ':') {
    // Looking further may move the buffer.
    key = key_.assign(key);
    if (peek() != ':') {
      fail_expecting("':'");
    }
  }
  ++at_;
  return key;
}

std::string_view JsonReader::text() {
  switch (peek()) {
    case '"': return read_string();
    case '{':
    case '[': skip(); return {};
    default: return read_word();
  }
}

void JsonReader::expect_end() {
  peek();
  if (at_ != end_) {
    fail("more text follows the end of the JSON");
  }
}

void JsonReader::fail(std::string_view cause, std::string_view remedy) const {
  throw Error(fmt::format("{}:{}:{}", path_.string(), line_, offset() - line_start_ + 1),
              std::string(cause), std::string(remedy));
}

/// The next byte that is not white space, or zero at the end.
inline char JsonReader::peek() {
  for (;;) {
    char* next = at_;
    while (*next == ' ') {
      ++next;
    }
    at_ = next;
    if (static_cast<unsigned char>(*next) > ' ') {
      return *next;
    }
    if (*next == '\n') {
      ++at_;
      ++line_;
      line_start_ = offset();
    } else if (*next == '\t' || *next == '\r') {
      ++at_;
    } else if (next != end_ || !refill()) {
      return *at_;
    }
  }
}

JsonReader::Place JsonReader::keep_from_here() {
  peek();
  kept_from_ = offset();
  return {offset(), line_, line_start_};
}

bool JsonReader::return_to(const Place& place, const Salvage& salvage) {
  if (!kept_from_) {
    return false;
  }
  at_ = buffer_.data() + (place.offset - dropped_);
  while (static_cast<std::size_t>(end_ - at_) < k_block && refill()) {
  }
  const std::optional<std::size_t> length = salvage({at_, end_});
  const std::string_view taken(at_, length.value_or(0));
  line_ = place.line + std::ranges::count(taken, '\n');
  line_start_ = line_ == place.line ? place.line_start : place.offset + taken.rfind('\n') + 1;
  at_ += taken.size();
  just_entered_ = false;
  return length.has_value();
}

void JsonReader::expect_separator() {
  if (const char next = peek(); next != ',' && next != '}' && next != ']') {
    fail_expecting("','");
  }
}

bool JsonReader::enter(char opener) {
  if (peek() != opener) {
    return false;
  }
  ++at_;
  just_entered_ = true;
  return true;
}

bool JsonReader::next_item(char closer) {
  const bool first = std::exchange(just_entered_, false);
  const char next = peek();
  if (next == closer) {
    ++at_;
    return false;
  }
  if (!first) {
    if (next != ',') {
      fail_expecting(closer == '}' ? "',' or '}'" : "',' or ']'");
    }
    ++at_;
    if (closer == ']' && peek() == closer) {
      ++at_;
      return false;
    }
  }
  return true;
}

void JsonReader::skip(int depth) {
  if (depth > k_deepest) {
    fail("the JSON is nested too deeply");
  }
  const char next = peek();
  if (next == '"') {
    read_string();
  } else if (next != '{' && next != '[') {
    read_word();
  } else {
    enter(next);
    while (next == '{' ? next_key().has_value() : next_element()) {
      skip(depth + 1);
    }
  }
}

std::string_view JsonReader::read_string() {
  bool escaped = false;
  for (std::size_t size = 1;;) {
    size += std::strcspn(at_ + size, "\"\\");
    const char* stop = at_ + size;
    if (*stop == '"') {
      const std::string_view contents(at_ + 1, size - 1);
      at_ += size + 1;
      return escaped ? std::string_view(unescaped_ = without_json_escapes(contents)) : contents;
    }
    if (*stop == '\\' && stop + 1 != end_) {
      escaped = true;
      size += 2;
    } else if (*stop == '\0' && stop != end_) {
      fail("the JSON is damaged: a string holds a zero byte");
    } else if (!refill()) {
      at_ = end_;
      fail_expecting("'\"'");
    }
  }
}

std::string_view JsonReader::read_word() {
  std::size_t numeric = 0;
  std::size_t size = 0;
  do {
    numeric = span_of(k_number_bytes, at_) - at_;
    size = span_of(k_word_bytes, at_ + numeric) - at_;
  } while (at_ + size == end_ && refill());
  const std::string_view word(at_, size);
  if ((size == 0 || numeric != size) && std::ranges::find(k_words, word) == k_words.end()) {
    at_ += at_ + size == end_ ? size : 0;
    fail_expecting("a value");
  }
  at_ += size;
  return word;
}

/// Moves the unread text to the front and adds to it. False if the file has no more.
bool JsonReader::refill() {
  if (!input_) {
    return false;
  }
  if (static_cast<std::size_t>(end_ - at_) >= k_longest_token) {
    fail("the JSON is damaged: one value is longer than 16 MiB");
  }
  if (kept_from_ && offset() - *kept_from_ > k_longest_salvage) {
    kept_from_.reset();
  }
  const std::size_t behind = offset() - kept_from_.value_or(offset());
  const std::string block = input_->next_block();
  const std::size_t done = at_ - behind - buffer_.data();
  dropped_ += done;
  buffer_.erase(0, done).append(block);
  at_ = buffer_.data() + behind;
  end_ = buffer_.data() + buffer_.size();
  return !block.empty();
}

void JsonReader::fail_expecting(std::string_view expected) {
  if (at_ == end_) {
    fail("the JSON is cut short");
  }
  // A profiler would make these two mistakes again.
  const char before = at_ == buffer_.data() ? ' ' : at_[-1];
  if (before == '"' && expected.starts_with("','")) {
    fail("the JSON is not valid: a string holds a quote that was not escaped",
         "take it out of that name, or with PyTorch, upgrade or record without with_stack");
  }
  if (before == ',' && *at_ >= '0' && *at_ <= '9') {
    fail("the JSON is not valid: a number holds a comma, from the program's locale",
         "record with LC_ALL=C");
  }
  fail(fmt::format("the JSON is damaged: expected {}", expected));
}

}  // namespace perfgate
