#include "probes/spool/writer.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "probes/spool/file.hpp"

namespace perfgate::probe {
namespace {

thread_local constinit Cursor thread_cursor;

void release_chunks(void* /*unused*/ = nullptr) {
  unmap_chunks(thread_cursor.chunks);
  thread_cursor = {};
}

const pthread_key_t k_thread_exit = [] {
  ::pthread_atfork(nullptr, nullptr, [] {
    forget_file();
    release_chunks();
  });
  pthread_key_t key{};
  ::pthread_key_create(&key, release_chunks);
  return key;
}();

/// Each mapping is twice the last, so busy threads make few system calls and quiet ones waste
/// little.
bool map_more(Cursor& cursor) {
  const int saved_errno = errno;
  const auto had = static_cast<std::uint32_t>(cursor.chunks.size() / wire::k_chunk_size);
  unmap_chunks(cursor.chunks);
  cursor.chunks = map_chunks(std::clamp(2 * had, 1U, k_most_chunks));
  cursor.room = cursor.chunks.first(std::min(cursor.chunks.size(), wire::k_chunk_size));
  if (cursor.thread == 0) {
    cursor.thread = static_cast<std::uint32_t>(::syscall(SYS_gettid));
    ::pthread_setspecific(k_thread_exit, &cursor);
  }
  errno = saved_errno;
  return !cursor.chunks.empty();
}

}  // namespace

Cursor& own_cursor() noexcept {
  return thread_cursor;
}

bool take_next_chunk(Cursor& cursor) noexcept {
  std::byte* const next = cursor.room.data() + cursor.room.size();
  if (next == cursor.chunks.data() + cursor.chunks.size()) {
    return map_more(cursor);
  }
  cursor.room = {next, wire::k_chunk_size};
  return true;
}

}  // namespace perfgate::probe
