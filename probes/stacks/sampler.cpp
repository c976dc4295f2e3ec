#include "probes/stacks/sampler.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <random>

#include "probes/spool/background.hpp"
#include "probes/spool/writer.hpp"
#include "probes/stacks/stack_tree.hpp"
#include "probes/stacks/thread_status.hpp"

namespace perfgate::probe {
namespace {

constexpr wire::Time k_sample_period = 500'000;
/// A thread that sleeps on in one place is sampled at this fraction of its sleep so far, up to the
/// longest period, so that idle workers cost little.
constexpr wire::Time k_samples_per_sleep = 32;
constexpr wire::Time k_longest_period = 10'000'000;
/// A longer gap means that the process was stopped, and no sample stands for it.
constexpr wire::Time k_longest_sample = 100'000'000;
constexpr int k_reads_per_sample = 4;

struct SampledThread {
  explicit SampledThread(const ThreadActivity& own) : activity(address_of(&own)) {}

  Address activity;
  ThreadStatus status;
  wire::HostSample last{.end = now(), .thread = static_cast<std::uint32_t>(::syscall(SYS_gettid))};
  /// Since when it has been asleep with one stack.
  wire::Time still_since = last.end;
  Address outermost_frame = 0;

  wire::Time due() const {
    return last.end + std::min((last.end - still_since) / k_samples_per_sleep, k_longest_period);
  }
};

class Sampler {
 public:
  void add(const ThreadActivity& activity) {
    const std::scoped_lock lock(mutex_);
    threads_.emplace_back(activity);
    if (!is_started_) {
      start_background_thread([this] { run(); });
      is_started_ = true;
    }
  }

  void remove(const ThreadActivity& activity) {
    const std::scoped_lock lock(mutex_);
    threads_.remove_if([&](const auto& one) { return one.activity == address_of(&activity); });
  }

 private:
  void run() noexcept {
    // An even period could keep step with the program's own.
    std::minstd_rand random;
    std::uniform_int_distribution<wire::Time> pause(k_sample_period / 2, k_sample_period * 3 / 2);
    try {
      for (wire::Time wait = 0;; wait = std::max(sample_all(), pause(random))) {
        const timespec time{.tv_nsec = wait};
        ::syscall(SYS_nanosleep, &time, nullptr);
      }
    } catch (const std::exception& error) {
      write(wire::NoStacks{}, std::string_view("sampling stopped: "), error.what());
    }
  }

  /// Returns the time until the next is due.
  wire::Time sample_all() {
    const std::scoped_lock lock(mutex_);
    wire::Time wait = k_longest_period;
    for (SampledThread& thread : threads_) {
      if (thread.due() <= now()) {
        sample(thread);
      }
      wait = std::min(wait, thread.due() - now());
    }
    return wait;
  }

  /// If it fails, the next one stands for this time too.
  void sample(SampledThread& thread) {
    const std::optional<bool> is_running = thread.status.is_running();
    std::optional<wire::StackId> stack;
    for (int read = 0; is_running && !stack && read < k_reads_per_sample; ++read) {
      stack = read_stack(thread);
    }
    if (!stack) {
      return;
    }
    wire::HostSample& last = thread.last;
    const wire::Time time = now();
    if (*is_running || last.is_running != 0 || *stack != last.stack) {
      thread.still_since = time;
    }
    last = {std::max(last.end, time - k_longest_sample), time, last.thread, *stack,
            *is_running ? 1U : 0U};
    if (*stack != 0) {
      write(last);
    }
  }

  std::optional<wire::StackId> read_stack(SampledThread& thread) {
    const auto activity = read_safely<ThreadActivity>(thread.activity);
    if (!activity || !read_frames(activity->python_state, memory_, frames_)) {
      return std::nullopt;
    }
    // A frame that was overwritten meanwhile can end the walk early, so a new end is seen twice.
    const Address outermost = frames_.empty() ? 0 : frames_.back().site.frame;
    if (std::exchange(thread.outermost_frame, outermost) != outermost) {
      return std::nullopt;
    }
    return tree_.stack_of(frames_, activity->open());
  }

  std::mutex mutex_;
  std::list<SampledThread> threads_;
  bool is_started_ = false;
  PageSnapshot memory_;
  PythonFrames frames_;
  StackTree tree_;
};

/// Never destroyed, since its thread runs on while the process exits.
std::atomic<Sampler*> the_sampler{nullptr};

Sampler& sampler() {
  if (the_sampler == nullptr) {
    auto* made = new Sampler;
    if (Sampler* none = nullptr; !the_sampler.compare_exchange_strong(none, made)) {
      delete made;
    }
  }
  return *the_sampler;
}

}  // namespace

void start_sampling(const ThreadActivity& activity) {
  sampler().add(activity);
}

void stop_sampling(const ThreadActivity& activity) {
  sampler().remove(activity);
}

void forget_sampler() {
  the_sampler = nullptr;
}

}  // namespace perfgate::probe
