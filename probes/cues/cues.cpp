#include "probes/cues/cues.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <utility>

#include "probes/spool/writer.hpp"

namespace perfgate::probe {
namespace {

using wire::Cue;

/// Never destroyed, since ranges may close while the process exits.
struct Channel {
  std::string paused_file;
  std::string resume_file;
  wire::CueBoard* board = nullptr;

  std::array<Cue*, 2> cues() const { return {&board->hold, &board->step}; }
};

const Channel* open_channel() noexcept {
  const char* variable = std::getenv(wire::k_cues_variable);
  if (variable == nullptr) {
    return nullptr;
  }
  try {
    const std::string folder = variable;
    const int file = ::open((folder + wire::k_board_file).c_str(), O_RDWR | O_CLOEXEC);
    void* board =
        ::mmap(nullptr, sizeof(wire::CueBoard), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    ::close(file);
    return board == MAP_FAILED
               ? nullptr
               : new Channel{folder + wire::k_paused_file, folder + wire::k_resume_file,
                             static_cast<wire::CueBoard*>(board)};
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

const Channel* const k_channel = open_channel();
constinit std::atomic<void (*)() noexcept> drain_gpu{nullptr};

/// For each cue, this thread's outermost open range that matches it.
struct OpenRange {
  const void* domain = nullptr;
  int depth = 0;
};
thread_local constinit std::array<OpenRange, 2> pushed{};
/// Likewise, the id of the latest one that any thread started.
constinit std::array<std::atomic<std::uint32_t>, 2> started{};

/// The FIFOs are opened each time, since a program may close descriptors that it does not know.
void await_resume() {
  const int resume = ::open(k_channel->resume_file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  // With a reader of our own there can be no SIGPIPE.
  const int paused = ::open(k_channel->paused_file.c_str(), O_RDWR | O_CLOEXEC);
  char byte = 0;
  if (::fcntl(resume, F_SETFL, 0) == 0 && ::write(paused, &byte, 1) == 1) {
    while (::read(resume, &byte, 1) < 0 && errno == EINTR) {
    }
  }
  ::close(paused);
  ::close(resume);
}

void pause_here() {
  const int saved_errno = errno;
  if (const auto drain = drain_gpu.load()) {
    drain();
  }
  wire::CueBoard& board = *k_channel->board;
  board.paused = now();
  board.process = ::getpid();
  board.thread = static_cast<std::int32_t>(::syscall(SYS_gettid));
  await_resume();
  board.resumed = now();
  errno = saved_errno;
}

/// Counts an event for each cue for which `is_its` is true, given its index.
template <typename Test>
void count_where(Test is_its) {
  if (k_channel == nullptr) {
    return;
  }
  bool is_awaited = false;
  for (std::size_t index = 0; Cue * cue : k_channel->cues()) {
    if (is_its(*cue, index++)) {
      const std::uint64_t number = ++cue->count;
      is_awaited |= number == cue->awaited;
      if (number == cue->noted) {
        cue->noted_time = now();
      }
    }
  }
  if (is_awaited) {
    pause_here();
  }
}

bool matches(const Cue& cue, std::string_view name) {
  std::array<char, 1024> text;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  text[name.copy(text.data(), text.size() - 1)] = 0;
  return cue.kind == Cue::Kind::range && ::fnmatch(cue.pattern.data(), text.data(), 0) == 0;
}

}  // namespace

bool counts_cues(Cue::Kind kind) noexcept {
  return k_channel != nullptr && std::ranges::count(k_channel->cues(), kind, &Cue::kind) > 0;
}

void reach_cue(Cue::Kind kind) noexcept {
  count_where([&](const Cue& cue, std::size_t) { return cue.kind == kind; });
}

void cue_push(const void* domain, std::string_view name) noexcept {
  count_where([&](const Cue& cue, std::size_t index) {
    OpenRange& open = pushed[index];
    if (open.depth > 0) {
      open.depth += open.domain == domain ? 1 : 0;
      return false;
    }
    open = {domain, matches(cue, name) ? 1 : 0};
    return open.depth > 0;
  });
}

void cue_pop(const void* domain) noexcept {
  count_where([&](const Cue&, std::size_t index) {
    OpenRange& open = pushed[index];
    if (open.depth == 0 || open.domain != domain) {
      return false;
    }
    return --open.depth == 0;
  });
}

void cue_start(std::uint32_t id, std::string_view name) noexcept {
  count_where([&](const Cue& cue, std::size_t index) {
    std::uint32_t none = 0;
    return matches(cue, name) && started[index].compare_exchange_strong(none, id);
  });
}

void cue_end(std::uint32_t id) noexcept {
  count_where([&](const Cue&, std::size_t index) {
    std::uint32_t own = id;
    return id != 0 && started[index].compare_exchange_strong(own, 0);
  });
}

void drain_before_pauses(void (*drain)() noexcept) noexcept {
  drain_gpu = drain;
}

}  // namespace perfgate::probe
