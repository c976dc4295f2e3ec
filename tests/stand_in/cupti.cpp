// Stands in for libcupti.so. $STAND_IN_FAULT spoils its records:
//
//   shuffled        they come in any order
//   longer          they have fields that our headers lack
//   tiny-buffers    each buffer comes back with two
//   slow            each buffer is kept for a while
//   dropped         one kernel in ten is lost, and counted
//   vanished        the same, and not counted
//   zero-timed      one kernel in ten has no timestamps
//   slightly-early  they start a millisecond before their launch
//   early           a second before it
//   boot-clock      their times count from the boot and run a little fast, as under WSL
//   no-count        the query for dropped records fails
//   garbled         a buffer cannot be read
//   foreign-buffer  a small one that another profiler supplied is handed over too
//   fatal           CUPTI gives up, and says so
//   stalled         a flush never returns

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <mutex>
#include <random>
#include <set>
#include <span>
#include <thread>
#include <vector>

#include "tests/stand_in/driver.hpp"

namespace perfgate::stand_in {
namespace {

constexpr Time k_millisecond = 1'000'000;

/// The same for every kind, to keep this simple.
std::size_t record_size() {
  return sizeof(CUpti_ActivityKernel9) + (has_fault("longer") ? 64 : 0);
}

Time on_own_clock(Time time) {
  static const Time boot = now() - 3'600'000 * k_millisecond;
  return has_fault("boot-clock") ? time - boot + (time - boot) / 2000 : time;
}

template <typename Record>
Record record_of(const Work& work) {
  Record record{};
  record.kind = work.kind;
  record.start = on_own_clock(work.start);
  record.end = on_own_clock(work.end);
  record.correlationId = work.correlation;
  record.graphId = work.graph;
  return record;
}

void put_record(const Work& work, std::uint8_t* place) {
  const auto put = [&](const auto& record) { std::memcpy(place, &record, sizeof record); };
  std::memset(place, 0xA5, record_size());
  if (work.kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    auto copy = record_of<CUpti_ActivityMemcpy5>(work);
    copy.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOD;
    copy.bytes = work.bytes;
    put(copy);
    // The count of a batch, which newer headers have.
    const std::uint64_t count = 1;
    std::memcpy(place + sizeof copy, &count, sizeof count);
  } else if (work.kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    auto memset = record_of<CUpti_ActivityMemset4>(work);
    memset.bytes = work.bytes;
    put(memset);
  } else {
    auto kernel = record_of<CUpti_ActivityKernel9>(work);
    kernel.name = k_kernel_name;
    kernel.graphNodeId = std::uint64_t{work.graph} << 32U | work.graph_node;
    put(kernel);
  }
}

class Cupti : public Tool {
 public:
  /// What a client sets, and cuptiFinalize forgets.
  struct Client {
    CUpti_CallbackFunc subscriber = nullptr;
    std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> callbacks;
    CUpti_BuffersCallbackRequestFunc request = nullptr;
    CUpti_BuffersCallbackCompleteFunc complete = nullptr;
    std::set<CUpti_ActivityKind> kinds;
  };

  Cupti() { attach(this); }

  template <typename Use>
  auto with_client(Use use) {
    const std::scoped_lock lock(mutex_);
    return use(client_);
  }

  void on_callback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) override {
    const CUpti_CallbackFunc subscriber = with_client([&](const Client& client) {
      return client.callbacks.contains({domain, id}) ? client.subscriber : nullptr;
    });
    if (subscriber != nullptr) {
      subscriber(nullptr, domain, id, data);
    }
  }

  void on_work(const Work& work) override {
    std::unique_lock lock(mutex_);
    if (client_.kinds.contains(work.kind)) {
      pending_.push_back(work);
    }
    const bool filled_a_buffer = pending_.size() % records_in_a_buffer() == 0;
    lock.unlock();
    if (filled_a_buffer) {
      deliver(false);
    }
  }

  void flush(bool forced) {
    // The real one waits for threads that a forked child lacks.
    while (has_fault("stalled") || ::getpid() != process_) {
      ::pause();
    }
    if (has_fault("fatal")) {
      const CUpti_StateData state{{{CUPTI_ERROR_OUT_OF_MEMORY, "tracing has stopped"}}};
      on_callback(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, &state);
    }
    deliver(forced);
  }

  std::size_t take_dropped_count() { return dropped_.exchange(0); }

 private:
  static std::size_t records_in_a_buffer() { return has_fault("tiny-buffers") ? 2 : 1000; }

  /// Whether the record is kept.
  bool spoil(Work& work, Time present) {
    const bool unlucky = work.correlation % 10 == 0;
    if (unlucky && (has_fault("dropped") || has_fault("vanished"))) {
      dropped_ += has_fault("dropped") ? 1 : 0;
      return false;
    }
    if (work.end > present || device_is_full() || (unlucky && has_fault("zero-timed"))) {
      work.start = work.end = 0;
    } else if (has_fault("early") || has_fault("slightly-early")) {
      const Time error = has_fault("early") ? 1000 * k_millisecond : k_millisecond;
      work.start -= error;
      work.end -= error;
    }
    return true;
  }

  /// Hands over the work that has ended, or all, on the caller's thread and with no lock held.
  void deliver(bool all) {
    const Time present = now();
    std::unique_lock lock(mutex_);
    const auto running = std::ranges::find_if(
        pending_, [&](const Work& work) { return !all && work.end > present; });
    std::vector<Work> batch;
    for (Work work : std::span(pending_.begin(), running)) {
      if (spoil(work, present)) {
        batch.push_back(work);
      }
    }
    pending_.erase(pending_.begin(), running);
    const auto request = client_.request;
    const auto complete = client_.complete;
    lock.unlock();

    if (has_fault("shuffled")) {
      std::ranges::shuffle(batch, std::mt19937(1));
    }
    if (has_fault("foreign-buffer") && !batch.empty()) {
      static std::array<std::uint8_t, 64> theirs;
      complete(nullptr, 0, theirs.data(), theirs.size(), 0);
    }
    for (std::span left(batch); request != nullptr && !left.empty();) {
      std::uint8_t* buffer = nullptr;
      std::size_t size = 0;
      std::size_t most = 0;
      request(&buffer, &size, &most);
      const std::size_t count =
          std::min({left.size(), size / record_size(), records_in_a_buffer()});
      for (std::size_t i = 0; i < count; ++i) {
        put_record(left[i], buffer + i * record_size());
      }
      if (has_fault("slow")) {
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
      }
      complete(nullptr, 0, buffer, size, count * record_size());
      left = left.subspan(count);
    }
  }

  pid_t process_ = ::getpid();
  std::mutex mutex_;
  Client client_;
  std::vector<Work> pending_;
  std::atomic<std::size_t> dropped_ = 0;
};

/// Never destroyed, since the probe flushes while the process exits.
Cupti& cupti() {
  static auto* const instance = new Cupti;
  return *instance;
}

}  // namespace
}  // namespace perfgate::stand_in

using namespace perfgate::stand_in;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

CUptiResult cuptiGetVersion(std::uint32_t* version) {
  *version = 130001;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** text) {
  *text = "CUPTI_ERROR";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetDeviceId(CUcontext /*context*/, std::uint32_t* id) {
  *id = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetContextId(CUcontext /*context*/, std::uint32_t* id) {
  *id = 1;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetGraphNodeId(CUgraphNode node, std::uint64_t* id) {
  *id = reinterpret_cast<std::uintptr_t>(node);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(std::uint64_t* timestamp) {
  *timestamp = on_own_clock(now());
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(
    CUpti_ActivityUnifiedMemoryCounterConfig* /*counters*/, std::uint32_t /*count*/) {
  return CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED;
}

/// As with a real CUPTI that is newer than its driver, this call has a name and no callback.
constexpr CUpti_CallbackId k_newer_than_driver = 2000;

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, std::uint32_t id, const char** name) {
  *name = domain == CUPTI_CB_DOMAIN_DRIVER_API ? call_name(id) : nullptr;
  *name = id == k_newer_than_driver ? "cuGraphLaunchWithArguments" : *name;
  return *name != nullptr ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback,
                           void* /*user*/) {
  return cupti().with_client([&](Cupti::Client& client) {
    if (client.subscriber != nullptr) {
      return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    }
    client.subscriber = callback;
    return CUPTI_SUCCESS;
  });
}

CUptiResult cuptiEnableCallback(std::uint32_t /*enable*/, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  if (id == k_newer_than_driver) {
    return CUPTI_ERROR_INVALID_PARAMETER;
  }
  cupti().with_client([&](Cupti::Client& client) { client.callbacks.emplace(domain, id); });
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackState(std::uint32_t* enabled, CUpti_SubscriberHandle /*handle*/,
                                  CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  cupti().with_client(
      [&](const Cupti::Client& client) { *enabled = client.callbacks.contains({domain, id}); });
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  cupti().with_client([&](Cupti::Client& client) {
    client.request = request;
    client.complete = complete;
  });
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  cupti().with_client([&](Cupti::Client& client) { client.kinds.insert(kind); });
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t used,
                                       CUpti_Activity** record) {
  std::uint8_t* next =
      *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + record_size();
  if (next != buffer && has_fault("garbled")) {
    return CUPTI_ERROR_INVALID_KIND;
  }
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, std::uint32_t /*stream*/,
                                              std::size_t* count) {
  *count = cupti().take_dropped_count();
  return has_fault("no-count") ? CUPTI_ERROR_NOT_INITIALIZED : CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t flags) {
  cupti().flush(flags == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiFinalize() {
  cupti().with_client([](Cupti::Client& client) { client = {}; });
  return CUPTI_SUCCESS;
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
