#pragma once

#include <cstdint>

#include "probes/cupti/api.hpp"
#include "probes/wire/records.hpp"

namespace perfgate::probe {

/// Turns CUPTI's timestamps into the spool's. Both are usually of CLOCK_REALTIME, but under WSL,
/// CUPTI reads CLOCK_MONOTONIC_RAW, which has another origin and a slightly different rate.
class CuptiClock {
 public:
  /// One that changes nothing.
  CuptiClock() = default;
  /// Finds out whether the clocks differ.
  explicit CuptiClock(const CudaApi& api);

  /// This clock with both read again, for records that were made since it was.
  CuptiClock updated() const;

  /// Zero stays zero, which is how CUPTI says that it has no time.
  wire::Time operator()(std::uint64_t timestamp) const {
    const auto time = static_cast<wire::Time>(timestamp);
    return api_ == nullptr || time == 0 ? time : convert(time);
  }

 private:
  struct Reading {
    wire::Time cupti = 0;
    wire::Time ours = 0;
  };

  static Reading read_both(const CudaApi& api);
  wire::Time convert(wire::Time time) const;

  /// Null if the clocks are the same.
  const CudaApi* api_ = nullptr;
  Reading origin_;
  double rate_ = 1;
};

}  // namespace perfgate::probe
