#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "framework/runner/process/interrupt.hpp"
#include "framework/sampling/run_order.hpp"

namespace perfgate {

/// Whether `work` that no verdict needs takes no more than an even share of the time that is left.
bool can_spare(Nanos work, int later_workloads);

/// How long one workload's rounds of runs take, and how many more the current deadline allows.
class Pace {
 public:
  /// `round` is what one has taken so far, if any has.
  Pace(Nanos round, int later_workloads) : round_(round), later_workloads_(later_workloads) {}

  /// So many have ended since the last call.
  void count_rounds(std::size_t rounds);

  Nanos round() const { return round_; }

  bool allows_certain_run() const { return ends_in_time(round_); }

  /// Drops the orders that there is no time for. Those that are not certain leave each later
  /// workload what this one's certain runs took, and half of the rest.
  void trim(std::vector<RunOrder>& orders);

 private:
  using Clock = std::chrono::steady_clock;

  Nanos round_;
  int later_workloads_;
  Clock::time_point began_ = Clock::now() - round_;
  Clock::time_point counted_ = Clock::now();
  Deadline end_of_extra_runs_;
};

}  // namespace perfgate
