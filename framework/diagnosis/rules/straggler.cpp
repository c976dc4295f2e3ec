#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/slowest_ranks.hpp"

namespace perfgate::diagnosis {
namespace {

/// In each run, the delay of the rank furthest behind. Another job may put another rank on the node
/// that is always slow, which is no news.
std::vector<double> longest_delays(const Measurement& side) {
  std::vector<double> longest;
  for (const Record& rank : side.all(subjects::k_rank)) {
    const std::span<const double> delays = rank.samples(k_delay);
    longest.resize(std::max(longest.size(), delays.size()));
    std::ranges::transform(delays, longest, longest.begin(), std::ranges::max);
  }
  return longest;
}

std::optional<Cause> find_straggler(const Evidence& evidence) {
  const std::optional<SlowestRanks> slowest = find_slowest_ranks(evidence.current());
  const Delta delay(longest_delays(evidence.baseline()), longest_delays(evidence.current()),
                    Noise::host);
  if (!slowest || delay.rise() < slowest->delay / 4) {
    return std::nullopt;
  }
  const bool is_one = slowest->seats.size() == 1;
  const std::size_t others =
      evidence.current().all(subjects::k_rank).size() - slowest->seats.size();
  Cause cause{
      .headline = fmt::format("The job is held up by {}.", slowest->who),
      .next_step =
          "Run the job on other nodes. If the same rank is behind again, look at the data "
          "and work that only it has; if not, at its node's GPU, disk and other load.",
      .as_symptom = fmt::format("{} of waiting for {}", time_text(delay.rise()), slowest->who),
      .time = delay.rise() * static_cast<double>(others),
      .sets_off = {slowest->are_awaited ? "slower_kernel" : "host_slowdown"}};
  if (!slowest->where.empty()) {
    cause.evidence.push_back(
        fmt::format("{} on {}.", is_one ? "It runs" : "They run", slowest->where));
  }
  cause.evidence.push_back(fmt::format(
      "{} went {}.",
      slowest->are_awaited ? "The others' wait in collectives" : "The lead of the others",
      from_to(delay, Unit::nanoseconds)));
  if (!slowest->doing.empty()) {
    cause.evidence.push_back(
        fmt::format("{} spends {}.", is_one ? "It" : "The last of them", slowest->doing));
  }
  return cause;
}

}  // namespace

Rule straggler() {
  return {.name = "straggler",
          .summary = "Some ranks hold the others up",
          .details =
              "A rank is further behind the others than any was in the baseline. In a job with "
              "NCCL it is the one that spends the least time in collectives, since the others "
              "wait for it there. In any other it is the one that takes or works the longest. It "
              "must be behind by 2% of its window, and steadily so or by far more. The finding "
              "names its host, and what it does more of than the others.",
          .metrics = {"kernel_time", "gpu_busy_time", "nccl_time", "nccl_wait_time"},
          .find = find_straggler};
}

}  // namespace perfgate::diagnosis
