#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

namespace perfgate {

/// Each distinct value stored once, so that events need hold only its id. Zero is the empty value.
/// Values are looked up as a `Key`, such as a view of them.
template <typename Value, typename Key = Value>
class Interned {
 public:
  Interned() { look_up({}); }

  [[gnu::always_inline]] std::uint32_t intern(const Key& key) {
    std::uint32_t& id = recent_[place_of(key)];
    if (values_[id] != key) {
      id = look_up(key);
    }
    return id;
  }

  const Value& operator[](std::uint32_t id) const { return values_.at(id); }
  std::size_t size() const { return values_.size(); }
  bool operator==(const Interned& other) const { return values_ == other.values_; }

 private:
  struct Hash : std::hash<Key> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  static constexpr unsigned k_recent_bits = 10;

  /// Fibonacci hashing, since the standard's hash of a number is that number.
  static std::size_t place_of(const Key& key) {
    return std::uint64_t{Hash()(key)} * 0x9E37'79B9'7F4A'7C15 >> (64 - k_recent_bits);
  }

  [[gnu::noinline]] std::uint32_t look_up(Key key) {
    if (const auto known = ids_.find(key); known != ids_.end()) {
      return known->second;
    }
    const auto id = static_cast<std::uint32_t>(values_.size());
    ids_.emplace(values_.emplace_back(key), id);
    return id;
  }

  std::vector<Value> values_;
  std::unordered_map<Value, std::uint32_t, Hash, std::equal_to<>> ids_;
  /// The last id that was asked for at each place. A few values make up most of a trace, and this
  /// finds them without the map's division and chain.
  std::array<std::uint32_t, std::size_t{1} << k_recent_bits> recent_{};
};

}  // namespace perfgate
