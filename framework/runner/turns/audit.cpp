#include "framework/runner/turns/audit.hpp"

#include <algorithm>

#include "framework/runner/turns/likeness.hpp"

namespace perfgate {

std::optional<TurnsAudit::Fault> TurnsAudit::examine(const Batch& batch, const BatchTimes& times) {
  if (batch.has_control) {
    controls_ = {times[0].front().in_turns, times[1].front().in_turns};
  }
  std::vector<std::size_t> in_turns;
  for (std::size_t i = batch.has_control ? 1 : 0; i < batch.orders.size(); ++i) {
    if (batch.orders[i].in_turns) {
      in_turns.push_back(i);
    }
  }
  if (in_turns.empty()) {
    return std::nullopt;
  }
  if (!trusts_waits_ && finds_hidden_waits(in_turns, times)) {
    controls_.reset();
    return Fault::hidden_waits;
  }
  trusts_waits_ = true;
  for (const std::size_t i : in_turns) {
    catching_up_[0].add(times[0][i].pauses);
    catching_up_[1].add(times[1][i].pauses);
  }
  return catch_up_unequally(catching_up_[0], catching_up_[1])
             ? std::optional(Fault::unequal_catching_up)
             : std::nullopt;
}

/// In more than half of either side's runs.
bool TurnsAudit::finds_hidden_waits(std::span<const std::size_t> in_turns,
                                    const BatchTimes& times) const {
  return controls_ && std::ranges::any_of(std::array{0, 1}, [&](std::size_t side) {
           const auto hides = [&](std::size_t i) {
             return hides_waits(times.at(side)[i].in_turns, controls_->at(side));
           };
           return 2 * std::ranges::count_if(in_turns, hides) > std::ssize(in_turns);
         });
}

}  // namespace perfgate
