#include "framework/runner/turns/catching_up.hpp"

#include <algorithm>
#include <cmath>

#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

using Seconds = std::chrono::duration<double>;

/// Of the window: a difference between the sides that does not matter.
constexpr double k_least_bias = 0.005;
/// Whole processes decide far less, so chance must seldom lead to them.
constexpr double k_tail = 0.001;

}  // namespace

void CatchingUp::add(std::span<const Pause> pauses) {
  const std::vector<Turn> turns = turns_between(pauses);
  std::vector<double> waits;
  Seconds mean_turn{};
  for (const Turn& turn : turns) {
    waits.push_back(Seconds(turn.wait).count());
    mean_turn += Seconds(turn.length) / turns.size();
  }
  // Each side goes first in every other lap, and so waits before half of its turns.
  const Seconds usual_wait(stats::median(waits).value_or(0));
  for (const Turn& turn : turns) {
    excess_.push_back((turn.first_step - turn.other_step) / mean_turn);
    if (turn.wait > usual_wait) {
      excess_after_waits_.push_back(excess_.back());
    }
  }
}

std::optional<stats::Estimate> CatchingUp::share() const {
  const auto waits = static_cast<double>(excess_after_waits_.size());
  const auto turns = static_cast<double>(excess_.size());
  if (waits == 0) {
    return std::nullopt;
  }
  // If the wait made no difference, any turns could have been the ones after it.
  return stats::Estimate{.value = *stats::mean(excess_after_waits_) * waits / turns,
                         .error = *stats::standard_deviation(excess_) * std::sqrt(waits) / turns,
                         .freedom = turns - 1};
}

bool catch_up_unequally(const CatchingUp& one, const CatchingUp& other) {
  const std::optional<stats::Estimate> a = one.share();
  const std::optional<stats::Estimate> b = other.share();
  if (!a || !b) {
    return false;
  }
  const stats::Estimate bias{.value = std::abs(a->value - b->value),
                             .error = std::hypot(a->error, b->error),
                             .freedom = std::min(a->freedom, b->freedom)};
  return bias.value > k_least_bias && bias.lower(k_tail) > 0;
}

}  // namespace perfgate
