#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <span>
#include <string_view>
#include <utility>

#include "probes/wire/records.hpp"

/// Code that runs inside the workload. It never exits, throws to its caller or writes to stdout.
namespace perfgate::probe {

/// Whether the runner asked for a recording.
bool recording() noexcept;

inline wire::Time now() noexcept {
  timespec time{};
  ::clock_gettime(CLOCK_REALTIME, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// A thread's place in the spool. It has no destructor, so it stays usable while the process exits.
struct Cursor {
  std::span<std::byte> chunks;
  /// What is left of the one that is being filled.
  std::span<std::byte> room;
  std::uint32_t thread = 0;
  bool writing = false;
};

/// Out of line: in a shared library, GCC would look a thread_local up again at each use.
Cursor& own_cursor() noexcept;

/// The slow part of `write`. False if the spool has no more room.
bool take_next_chunk(Cursor& cursor) noexcept;

/// Appends a record to this process's spool, which is created on first use. Takes no lock, keeps
/// errno, and may be called from a signal handler. A record that finds no room is counted; one from
/// a handler that interrupted another record is left out.
template <typename Body>
void write(const Body& body, std::string_view text = {}, std::string_view more_text = {}) noexcept {
  Cursor& cursor = own_cursor();
  // Only a signal handler can get here in the middle of a record, and it may call neither CUDA nor
  // NVTX, so nothing that a metric needs is dropped.
  if (std::exchange(cursor.writing, true)) {
    return;
  }
  std::atomic_signal_fence(std::memory_order_seq_cst);

  text = text.substr(0, wire::k_max_text);
  more_text = more_text.substr(0, wire::k_max_text);
  const std::size_t size = sizeof(wire::Head) + sizeof body + text.size() + more_text.size();
  if (size <= cursor.room.size() || take_next_chunk(cursor)) {
    char* const start = reinterpret_cast<char*>(cursor.room.data());
    std::memcpy(start + sizeof(wire::Head), &body, sizeof body);
    char* const after_body = start + sizeof(wire::Head) + sizeof body;
    text.copy(after_body, text.size());
    more_text.copy(after_body + text.size(), more_text.size());
    // The head goes last and in one store, so that a kill leaves no half record.
    const wire::Head head{Body::k_type, static_cast<std::uint16_t>(size), cursor.thread};
    std::atomic_ref(*reinterpret_cast<std::uint64_t*>(start))
        .store(std::bit_cast<std::uint64_t>(head), std::memory_order_release);
    cursor.room = cursor.room.subspan(wire::padded(size));
  }

  std::atomic_signal_fence(std::memory_order_seq_cst);
  cursor.writing = false;
}

/// Records that the recording is incomplete.
inline void report_loss(wire::Loss::Kind kind, std::string_view detail,
                        std::size_t count = 1) noexcept {
  write(wire::Loss{kind, static_cast<std::uint32_t>(count)}, detail);
}

}  // namespace perfgate::probe
