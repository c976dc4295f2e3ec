#include "framework/stats/machine_offsets.hpp"

#include <algorithm>

#include "framework/stats/segmentation.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

/// With fewer, the steps and bad nights that fall on them could decide the median.
constexpr std::size_t k_fewest_handovers = 8;
constexpr int k_sweeps = 4;

struct Handover {
  int other = 0;
  double excess = 0;
};

}  // namespace

std::vector<double> offsets_at_handovers(std::span<const double> values,
                                         std::span<const int> machines) {
  std::vector<std::vector<Handover>> handovers(std::ranges::max(machines) + 1);
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (machines[i] != machines[i - 1]) {
      handovers[machines[i]].push_back({machines[i - 1], values[i] - values[i - 1]});
      handovers[machines[i - 1]].push_back({machines[i], values[i - 1] - values[i]});
    }
  }
  // Median polish: each machine in turn moves to where its neighbours put it.
  std::vector<double> offsets(handovers.size());
  std::vector<double> opinions;
  for (int sweep = 0; sweep < k_sweeps; ++sweep) {
    for (std::size_t machine = 0; machine < handovers.size(); ++machine) {
      opinions.clear();
      for (const auto& [other, excess] : handovers[machine]) {
        opinions.push_back(offsets[other] + excess);
      }
      offsets[machine] = opinions.size() >= k_fewest_handovers ? *median(opinions) : 0;
    }
  }
  return offsets;
}

void refine_offsets(std::vector<double>& offsets, std::span<const double> residuals,
                    std::span<const int> machines, double reach) {
  std::vector<std::vector<double>> by_machine(offsets.size());
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    by_machine[machines[i]].push_back(residuals[i]);
  }
  for (std::size_t machine = 0; machine < offsets.size(); ++machine) {
    offsets[machine] += offsets[machine] != 0 ? capped_level(by_machine[machine], reach) : 0;
  }
}

}  // namespace perfgate::stats
