#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/model/subject.hpp"

namespace perfgate {

/// What the launching threads were doing while the GPU was idle.
enum class IdleCause { data, sync, pageable_copy, allocation, loading, launch, os, host };
inline constexpr EnumNames<IdleCause, 8> k_idle_cause_names{
    {"data", "sync", "pageable_copy", "allocation", "loading", "launch", "os", "host"}};
inline constexpr EnumNames<IdleCause, 8> k_idle_cause_phrases{
    {"waiting for data", "synchronising", "copying pageable memory", "allocating",
     "compiling or loading modules", "launching", "blocked in the OS", "other host code"}};

/// The PyTorch DataLoader that the window waited for the longest.
struct LoaderSummary {
  /// Where the program asks it for batches: "train.py:58". Empty if unknown.
  std::string site;
  /// Those that are known, as Python prints them: "num_workers" is "8", "pin_memory" is "True".
  std::map<std::string, std::string> settings;
  /// The share of the window in which its workers were making batches, averaged over them.
  std::optional<double> workers_busy;

  bool operator==(const LoaderSummary&) const = default;
};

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
