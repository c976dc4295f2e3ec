#pragma once

#include "framework/runner/nodes/part.hpp"

namespace perfgate {

/// The part that a node's whole `trace` gives. Throws InvalidRun as a `Sampler` does, but not for a
/// window that holds nothing of it: only all parts together can tell whether that is a fault.
Part summarise_part(const Order& order, const Trace& trace);

/// `count` lengths that are spread as `lengths` are, with the same longest. Both are in order.
std::vector<Nanos> resampled(const std::vector<Nanos>& lengths, std::size_t count);

}  // namespace perfgate
