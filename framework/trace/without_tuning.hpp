#pragma once

#include "framework/model/trace.hpp"

namespace perfgate {

/// `times` less each compilation and autotuning that `process` began in them. What those launch and
/// allocate depends on caches and on clocks.
IntervalSet without_tuning(const Trace& trace, ProcessId process, const IntervalSet& times);

}  // namespace perfgate
