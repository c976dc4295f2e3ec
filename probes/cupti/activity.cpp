#include "probes/cupti/activity.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "probes/cupti/decode.hpp"
#include "probes/spool/writer.hpp"

namespace perfgate::probe {
namespace {

/// Room for about 5,000 kernels. CUPTI 13 holds one for each thread that launches.
constexpr std::size_t k_buffer_size = std::size_t{1} << 20U;

/// Things that threads borrow and give back. The lock is never held while one is in use.
template <typename Item>
class Pool {
 public:
  Item* lend() {
    const std::scoped_lock lock(mutex_);
    auto idle = std::ranges::find(slots_, false, &Slot::lent);
    if (idle == slots_.end()) {
      idle = slots_.insert(idle, {std::make_unique_for_overwrite<Item>()});
    }
    idle->lent = true;
    return idle->item.get();
  }

  /// False if `item` is none of this pool's.
  bool take_back(const void* item) {
    const std::scoped_lock lock(mutex_);
    const auto slot =
        std::ranges::find_if(slots_, [&](const Slot& s) { return s.item.get() == item; });
    if (slot != slots_.end()) {
      slot->lent = false;
    }
    return slot != slots_.end();
  }

 private:
  struct Slot {
    std::unique_ptr<Item> item;
    bool lent = false;
  };

  std::mutex mutex_;
  std::vector<Slot> slots_;
};

struct alignas(wire::k_alignment) Buffer {
  std::array<std::uint8_t, k_buffer_size> bytes;
};

/// Never destroyed: CUPTI may call back while the process exits.
struct ActivityState {
  const CudaApi* api = nullptr;
  CuptiClock clock;
  std::atomic_flag watches_migrations;
  Pool<Buffer> buffers;
  Pool<Decoder> decoders;
};
ActivityState* activity = nullptr;

void on_buffer_requested(std::uint8_t** buffer, std::size_t* size,
                         std::size_t* max_records) noexcept {
  *max_records = 0;
  // CUPTI copes badly with a null buffer, so without memory, wait for one to come back.
  for (int attempt = 0; attempt < 1000; ++attempt) {
    try {
      *buffer = activity->buffers.lend()->bytes.data();
      *size = k_buffer_size;
      return;
    } catch (...) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  report_loss(wire::Loss::Kind::dropped, "no memory for a buffer");
  *buffer = nullptr;
  *size = 0;
}

void report_dropped(const CudaApi& api) {
  std::size_t dropped = 0;
  if (api.check(api.dropped_records(nullptr, 0, &dropped), "counting dropped records") &&
      dropped > 0) {
    report_loss(wire::Loss::Kind::dropped, {}, dropped);
  }
}

void decode_buffer(const CudaApi& api, std::uint8_t* buffer, std::size_t used) {
  Decoder* const decoder = activity->decoders.lend();
  decoder->start(api.cupti_version, activity->clock.updated());
  CUpti_Activity* record = nullptr;
  CUptiResult result = CUPTI_ERROR_MAX_LIMIT_REACHED;
  while (used > 0 && (result = api.next_record(buffer, used, &record)) == CUPTI_SUCCESS) {
    decoder->decode(*record);
  }
  if (result != CUPTI_ERROR_MAX_LIMIT_REACHED) {
    api.check(result, "reading a buffer");
  }
  decoder->report_untimed();
  activity->decoders.take_back(decoder);
}

void on_buffer_completed(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                         std::size_t /*size*/, std::size_t used) noexcept {
  try {
    decode_buffer(*activity->api, buffer, used);
    report_dropped(*activity->api);
    if (buffer != nullptr && !activity->buffers.take_back(buffer)) {
      report_loss(wire::Loss::Kind::other_profiler, "it supplied a buffer");
    }
  } catch (...) {
    report_loss(wire::Loss::Kind::dropped, "no memory to decode a buffer");
  }
}

}  // namespace

void start_activity(const CudaApi& api) {
  activity = new ActivityState{.api = &api, .clock = CuptiClock(api)};
  if (!api.check(api.register_buffers(on_buffer_requested, on_buffer_completed),
                 "registering buffers")) {
    return;
  }
  // Not KERNEL, which serialises kernels, nor GRAPH_TRACE, which hides the nodes of graphs.
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_MEMORY2,
        CUPTI_ACTIVITY_KIND_MEMORY_POOL}) {
    api.check(api.enable_activity(kind), "enabling activity records");
  }
}

void watch_migrations(const CudaApi& api) {
  if (activity == nullptr || activity->watches_migrations.test_and_set()) {
    return;
  }
  const auto counter = [](CUpti_ActivityUnifiedMemoryCounterKind kind) {
    return CUpti_ActivityUnifiedMemoryCounterConfig{
        .scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES,
        .kind = kind,
        .enable = 1};
  };
  std::array counters{counter(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD),
                      counter(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH),
                      counter(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD)};
  CUptiResult result = api.configure_migrations(counters.data(), counters.size());
  if (result == CUPTI_SUCCESS) {
    result = api.enable_activity(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
  }
  if (result != CUPTI_SUCCESS) {
    write(wire::Caveat{wire::Caveat::Kind::no_migrations}, api.describe(result));
  }
}

void flush_finished_activity(const CudaApi& api) {
  // A failure here loses nothing: the records stay with CUPTI until the last flush, which is
  // checked.
  api.flush(0);
}

void flush_all_activity(const CudaApi& api) {
  api.check(api.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), "flushing records");
  report_dropped(api);
}

}  // namespace perfgate::probe
