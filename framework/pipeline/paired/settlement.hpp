#pragma once

#include <optional>
#include <string>

#include "framework/pipeline/gated.hpp"
#include "framework/pipeline/paired/base_tree.hpp"

namespace perfgate {

/// Another machine, or this one at another speed, can make a change in host time or hide one. Such
/// checks are settled by measuring the baseline's commit on this machine, paired.
class Settlement {
 public:
  /// Checks that commit out, if the first run, in `current`, has such checks and it can stand for
  /// the baseline. `workload` and `baseline`, which may be null, must outlive this.
  Settlement(const Workload& workload, const Measurement* baseline, const Measurement& current,
             const Policy& policy);

  bool is_possible() const { return base_.has_value(); }

  /// Does the same if a check of `diff` hangs on the host's speed.
  void reconsider(const Diff& diff, const Policy& policy);

  /// The paired gate, if it is possible and the other checks of `diff` pass. Nothing if the stored
  /// baseline has to serve after all.
  std::optional<Gated> settle(const Diff& diff, const Policy& policy, const GateContext& context);

  /// Says in `report` why checks that needed settling were not.
  void annotate(WorkloadReport& report) const;

 private:
  void check_out(const Diff& diff, std::string why);

  const Workload* workload_;
  const Measurement* baseline_;
  std::optional<BaseTree> base_;
  std::string why_;
  std::string why_not_;
};

}  // namespace perfgate
