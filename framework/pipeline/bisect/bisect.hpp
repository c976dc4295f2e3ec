#pragma once

#include <string>
#include <vector>

#include "framework/history/history.hpp"
#include "framework/model/bisect_result.hpp"
#include "framework/pipeline/collector.hpp"

namespace perfgate {

struct BisectOptions {
  std::string good;
  std::string bad;
  /// Where to look for what is already known of these commits. It need not exist.
  std::string history;
  Path out;
};

/// Finds the first-parent commit after `good`, up to `bad`, that made one of `workloads` worse, and
/// writes its reports. Its progress is kept in the output folder until it ends, and the same call
/// goes on from there. The user's own checkout is not touched.
BisectResult bisect(const std::vector<Workload>& workloads, const BisectOptions& options,
                    const Progress& progress, const history::OnDamage& on_damage);

}  // namespace perfgate
