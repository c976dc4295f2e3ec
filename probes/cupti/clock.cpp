#include "probes/cupti/clock.hpp"

#include <cmath>
#include <limits>

#include "probes/spool/writer.hpp"

namespace perfgate::probe {

CuptiClock::CuptiClock(const CudaApi& api) : origin_(read_both(api)) {
  // Another clock counts from the boot, and so is decades away.
  constexpr wire::Time second = 1'000'000'000;
  if (origin_.cupti != 0 && std::abs(origin_.cupti - origin_.ours) > second) {
    api_ = &api;
  }
}

CuptiClock CuptiClock::updated() const {
  CuptiClock clock = *this;
  if (const Reading latest = api_ != nullptr ? read_both(*api_) : origin_;
      latest.cupti > origin_.cupti) {
    clock.rate_ = static_cast<double>(latest.ours - origin_.ours) /
                  static_cast<double>(latest.cupti - origin_.cupti);
  }
  return clock;
}

/// The quickest of a few tries, since the thread may be interrupted between the two clocks.
CuptiClock::Reading CuptiClock::read_both(const CudaApi& api) {
  Reading best;
  wire::Time quickest = std::numeric_limits<wire::Time>::max();
  for (int attempt = 0; attempt < 5; ++attempt) {
    std::uint64_t timestamp = 0;
    const wire::Time before = now();
    api.timestamp(&timestamp);
    if (const wire::Time taken = now() - before; taken < quickest) {
      quickest = taken;
      best = {static_cast<wire::Time>(timestamp), before + taken / 2};
    }
  }
  return best;
}

wire::Time CuptiClock::convert(wire::Time time) const {
  return origin_.ours + std::llround(static_cast<double>(time - origin_.cupti) * rate_);
}

}  // namespace perfgate::probe
