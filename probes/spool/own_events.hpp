#pragma once

#include <cstdint>
#include <string_view>

#include "probes/spool/writer.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate::probe {

/// Writes one edge of a range, or a mark, in our own NVTX domain. `time` may be in the past.
inline void write_own(wire::Range::Edge edge, wire::Time time,
                      std::string_view name = {}) noexcept {
  const auto domain_size = static_cast<std::uint16_t>(wire::k_own_domain.size());
  write(wire::Range{time, 0, edge, domain_size}, wire::k_own_domain, name);
}

}  // namespace perfgate::probe
