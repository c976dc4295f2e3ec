#include "framework/sampling/run_order.hpp"

#include <algorithm>

namespace perfgate {

std::size_t worth_taking(std::span<const RunOrder> wanted, std::size_t cheap) {
  const std::size_t certain = std::ranges::count(wanted, RunOrder::Need::certain, &RunOrder::need);
  const std::size_t likely = std::ranges::count(wanted, RunOrder::Need::likely, &RunOrder::need);
  return certain > 0 ? certain : std::min(wanted.size(), std::max(likely, cheap));
}

}  // namespace perfgate
