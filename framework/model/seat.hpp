#pragma once

#include <array>
#include <optional>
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

/// The metrics that are kept for each seat.
inline constexpr std::array<std::string_view, 5> k_rank_metrics{
    "wall_time", "kernel_time", "nccl_time", "data_wait_time", "gpu_idle_fraction"};

}  // namespace perfgate
