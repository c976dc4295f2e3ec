#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "framework/model/subject.hpp"

namespace perfgate {

/// Where part of a workload ran: one rank of a distributed job, on one of its devices.
struct Seat {
  /// Absent for processes that no launcher numbered.
  std::optional<int> rank;
  /// Counted from 0 among the devices that the rank used.
  int device = 0;

  auto operator<=>(const Seat&) const = default;
};

/// "rank 3", "device 1" without a rank, or "rank 3, device 1" for any device but a rank's first.
std::string to_string(const Seat& seat);

/// Its subject is named "3/1", or "/1" without a rank.
Subject subject_of(const Seat& seat);
Seat seat_of(const Subject& subject);

/// "rank 3" or "ranks 0-3, 7, 9 and 40 more". They must be sorted and distinct, and not none.
std::string ranks_text(std::span<const int> ranks);

/// The metrics that are kept for each seat, and that a budget on the slowest rank can name.
inline constexpr auto k_rank_metrics = std::to_array<std::string_view>(
    {"wall_time", "kernel_time", "compute_time", "nccl_time", "nccl_wait_time",
     "nccl_transfer_time", "data_wait_time", "gpu_idle_fraction"});

// What a seat has beside them.
/// Its time in NCCL kernels for which no other rank had a counterpart.
inline constexpr const char* k_unmatched = "nccl_unmatched_ns";
/// How far it is behind the others; and 1 if that is more than the noise within the run, else 0.
inline constexpr const char* k_delay = "delay_ns";
inline constexpr const char* k_is_late = "late";
/// A fact: where it ran.
inline constexpr const char* k_host = "host";
/// A fact: what it did while it was behind, as in "40.0 ms more than they do waiting for data".
inline constexpr const char* k_doing = "doing";

}  // namespace perfgate
