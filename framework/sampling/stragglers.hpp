#pragma once

#include <span>
#include <string>
#include <vector>

#include "framework/sampling/collectives/alignment.hpp"

namespace perfgate {

/// Of a rank's window. One that is less far behind holds nobody up.
inline constexpr double k_least_delay = 0.02;

/// How far one rank is behind the others in one run.
struct Delay {
  /// In nanoseconds; zero if it is not.
  double time = 0;
  /// Whether that is more than the run's own noise explains.
  bool is_clear = false;
  /// See `k_doing`. Empty if nothing stands out.
  std::string doing;
};

/// One for each of `ranks`, of which `alignment` was made. In a job with collectives, the straggler
/// is the rank that spends the least time in them: its peers wait for it, and theirs for them. In
/// any other, it is the one that takes or works the longest.
std::vector<Delay> find_delays(std::span<const RankSummary* const> ranks,
                               const collectives::Alignment& alignment);

/// Whether the mean of `leads` is above zero by a t-test, with Bonferroni's correction for so many
/// `candidates`. It takes three.
bool is_steady_lead(std::span<const double> leads, std::size_t candidates);

}  // namespace perfgate
