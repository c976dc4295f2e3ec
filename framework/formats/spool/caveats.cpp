#include "framework/formats/spool/caveats.hpp"

#include <fmt/format.h>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {

void Caveats::add(wire::Caveat::Kind kind, std::string_view text) {
  using enum wire::Caveat::Kind;
  switch (kind) {
    case launches_kernels:
    case launches_graphs: launchers_.emplace(text, kind); return;
    case silent_graph: has_silent_graph_ = true; return;
    case no_migrations: why_no_migrations_ = text; return;
    case managed_memory: has_managed_memory_ = true; return;
  }
  throw Error("", "a caveat is of an unknown kind");
}

std::optional<Problem> Caveats::loss_from(const std::string& kernel) const {
  const auto launcher = launchers_.find(kernel);
  if (launcher == launchers_.end()) {
    return std::nullopt;
  }
  return Problem{
      fmt::format("the kernel {} can launch {}, which CUPTI does not trace", ellipsize(kernel, 100),
                  launcher->second == wire::Caveat::Kind::launches_graphs
                      ? "graphs from the device"
                      : "kernels from the device (dynamic parallelism)"),
      "gate its time from outside, with source = \"host\" and a window that ends in a sync"};
}

std::optional<BlindSpot> Caveats::blind_spot() const {
  if (!has_managed_memory_ || !why_no_migrations_) {
    return std::nullopt;
  }
  return BlindSpot{Activity::copies,
                   "the workload has managed memory, whose migrations CUPTI cannot trace here: " +
                       *why_no_migrations_};
}

}  // namespace perfgate
