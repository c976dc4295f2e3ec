#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {

std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules{
      implausible_gain(), environment_changed(), lost_graph(),    data_loading_stall(),
      memory_growth(),    allocation_churn(),    extra_copy(),    pageable_copy(),
      added_sync(),       kernel_swap(),         more_launches(), slower_kernel(),
      lost_overlap(),     host_slowdown(),       unexplained()};
  return rules;
}

}  // namespace perfgate::diagnosis
