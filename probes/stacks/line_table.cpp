#include "probes/stacks/line_table.hpp"

namespace perfgate::probe {
namespace {

unsigned byte_at(std::string_view table, std::size_t index) {
  return index < table.size() ? static_cast<unsigned char>(table[index]) : 0;
}

int signed_byte_at(std::string_view table, std::size_t index) {
  return static_cast<int>(byte_at(table, index) ^ 0x80U) - 0x80;
}

/// Up to 3.9, a pair skips some bytes and then moves the line.
std::int64_t by_starts(std::string_view table, std::int64_t offset) {
  std::int64_t line = 0;
  for (std::size_t at = 0; at < table.size() && (offset -= byte_at(table, at)) >= 0; at += 2) {
    line += signed_byte_at(table, at + 1);
  }
  return line;
}

/// In 3.10, a pair moves the line and then covers some bytes.
std::int64_t by_ranges(std::string_view table, std::int64_t offset) {
  constexpr int no_line = -128;
  std::int64_t line = 0;
  for (std::size_t at = 0; at < table.size() && offset >= 0; at += 2) {
    const int step = signed_byte_at(table, at + 1);
    line += step == no_line ? 0 : step;
    offset -= byte_at(table, at);
  }
  return line;
}

/// Six bits a byte, the lowest first, and the sign in the lowest of all.
std::int64_t signed_varint(std::string_view table, std::size_t at) {
  std::int64_t value = 0;
  unsigned byte = 0x40;
  for (unsigned shift = 0; (byte & 0x40U) != 0 && shift < 36; shift += 6) {
    byte = byte_at(table, at++);
    value |= std::int64_t{byte & 0x3FU} << shift;
  }
  return value % 2 == 0 ? value / 2 : -(value / 2);
}

/// From 3.11, only an entry's first byte has its top bit set. It holds a form and a length.
std::int64_t by_locations(std::string_view table, std::int64_t offset) {
  std::int64_t line = 0;
  for (std::size_t at = 0; at < table.size() && offset >= 0; ++at) {
    const unsigned byte = byte_at(table, at);
    if (byte < 0x80) {
      continue;
    }
    const unsigned form = byte >> 3U & 0xFU;
    if (form == 13 || form == 14) {
      line += signed_varint(table, at + 1);
    } else if (form == 11 || form == 12) {
      line += form - 10;
    }
    offset -= 2 * std::int64_t{(byte & 7U) + 1};
  }
  return line;
}

}  // namespace

std::int64_t lines_below_first(std::string_view table, std::int64_t offset, std::uint64_t minor) {
  if (minor < 10) {
    return by_starts(table, offset);
  }
  return minor == 10 ? by_ranges(table, offset) : by_locations(table, offset);
}

}  // namespace perfgate::probe
