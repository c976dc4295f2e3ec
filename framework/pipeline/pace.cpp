#include "framework/pipeline/pace.hpp"

#include <algorithm>
#include <utility>

namespace perfgate {

bool can_spare(Nanos work, int later_workloads) {
  return ends_in_time((later_workloads + 1) * work);
}

void Pace::count_rounds(std::size_t rounds) {
  const Clock::time_point now = Clock::now();
  round_ = (now - std::exchange(counted_, now)) / rounds;
}

void Pace::trim(std::vector<RunOrder>& orders) {
  Deadline end = current_deadline();
  if (!end || orders.empty()) {
    return;
  }
  const Clock::time_point now = Clock::now();
  if (orders.front().need != RunOrder::Need::certain && later_workloads_ > 0) {
    const auto spare = *end - now - later_workloads_ * (now - began_);
    end = end_of_extra_runs_ = end_of_extra_runs_.value_or(now + spare / 2);
  }
  orders.resize(
      std::clamp<std::ptrdiff_t>((*end - now) / std::max(round_, Nanos{1}), 0, std::ssize(orders)));
}

}  // namespace perfgate
