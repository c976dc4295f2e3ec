#pragma once

#include <cstdint>
#include <map>

#include "framework/model/events.hpp"

namespace perfgate {

/// Packs ids as Nsight Systems does: 16 bits for the machine, then 24 each for process and thread.
/// Linux's ids fit, but some profilers record a thread's address, which then gets a stand-in.
class GlobalIds {
 public:
  static constexpr std::int64_t k_machine = std::int64_t{1} << 48U;

  std::uint32_t narrow(std::uint32_t id) {
    constexpr std::uint32_t first_stand_in = 1U << 23U;
    const auto next = static_cast<std::uint32_t>(first_stand_in + stand_ins_.size());
    return id < first_stand_in ? id : stand_ins_.try_emplace(id, next).first->second;
  }

  std::int64_t process(ProcessId id) { return k_machine | std::int64_t{narrow(id)} << 24U; }
  std::int64_t thread(const Span& event) {
    const std::int64_t owner = process(event.process);
    return owner | narrow(event.thread);
  }

  /// By the id that each replaces.
  const std::map<std::uint32_t, std::uint32_t>& stand_ins() const { return stand_ins_; }

 private:
  std::map<std::uint32_t, std::uint32_t> stand_ins_;
};

}  // namespace perfgate
