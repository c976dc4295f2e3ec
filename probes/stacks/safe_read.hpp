#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

/// Reads of this process's memory that cannot fault, since the kernel makes them.
namespace perfgate::probe {

using Address = std::uintptr_t;

inline Address address_of(const void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

/// False if any of the bytes is not mapped, or the system forbids such reads.
bool read_safely(Address from, void* to, std::size_t size) noexcept;

template <typename Value>
std::optional<Value> read_safely(Address from) noexcept {
  Value value{};
  return read_safely(from, &value, sizeof value) ? std::optional(value) : std::nullopt;
}

/// Copies each page at its first use, which saves system calls, and shows a changing structure
/// nearly as it was at one moment.
class PageSnapshot {
 public:
  /// Forgets the copies, and any failure.
  void clear();

  /// The aligned word at `from`. Zero if it cannot be read, and then `failed`.
  Address word(Address from);
  bool failed() const { return failed_; }

 private:
  static constexpr std::size_t k_size = 4096;
  static constexpr std::size_t k_pages = 16;

  std::array<Address, k_pages> starts_{};
  std::array<std::array<Address, k_size / sizeof(Address)>, k_pages> pages_{};
  std::size_t copied_ = 0;
  bool failed_ = false;
};

}  // namespace perfgate::probe
