#pragma once

#include <cupti.h>

#include <cstddef>

#include "probes/cupti/clock.hpp"
#include "probes/spool/names.hpp"

namespace perfgate::probe {

/// Turns CUPTI's activity records, which hold pointers, into spool records. For one thread at a
/// time.
class Decoder {
 public:
  /// Prepares for a buffer from the CUPTI of that version.
  void start(std::uint32_t cupti_version, const CuptiClock& clock);

  /// Kinds that the probe does not enable are ignored.
  void decode(const CUpti_Activity& record);

  /// Records a loss if any work since the last call had no timestamps. CUPTI does not count such
  /// records as dropped.
  void report_untimed();

 private:
  template <typename Body>
  void write_work(Body body);

  KernelNames names_;
  CuptiClock clock_;
  bool counts_batches_ = false;
  std::size_t untimed_ = 0;
};

}  // namespace perfgate::probe
