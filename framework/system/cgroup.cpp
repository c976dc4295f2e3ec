#include "framework/system/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr double k_no_quota = std::numeric_limits<double>::infinity();

std::optional<double> v1_quota(const Path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.cfs_quota_us") >> quota) ||
      !(std::ifstream(group / "cpu.cfs_period_us") >> period) || period <= 0) {
    return std::nullopt;
  }
  return quota < 0 ? k_no_quota : quota / period;
}

/// Without a limit, cpu.max starts with "max", or is absent, as in the topmost group.
std::optional<double> v2_quota(const Path& group) {
  double quota = 0;
  double period = 0;
  if (std::ifstream(group / "cpu.max") >> quota >> period && period > 0) {
    return quota / period;
  }
  return std::ifstream(group / "cgroup.controllers") ? std::optional(k_no_quota) : std::nullopt;
}

std::optional<double> memory_limit(const Path& group) {
  double bytes = 0;
  if (std::ifstream(group / "memory.max") >> bytes ||
      std::ifstream(group / "memory.limit_in_bytes") >> bytes) {
    return bytes;
  }
  return std::ifstream(group / "cgroup.controllers") ? std::optional(k_no_quota) : std::nullopt;
}

using QuotaReader = std::optional<double> (*)(const Path& group);

/// A container may be told the host's name for its group, and yet find that group at the top of the
/// mount. Walking up past folders that do not exist covers that too.
std::optional<double> tightest_quota(const Path& mount, Path group, QuotaReader quota_of) {
  std::optional<double> tightest;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (const std::optional<double> quota = quota_of(mount / group)) {
      tightest = std::min(*quota, tightest.value_or(k_no_quota));
    }
    if (group.empty()) {
      return tightest;
    }
  }
}

std::optional<double> own_quota(const Path& root, std::string_view controller, QuotaReader in_v1,
                                QuotaReader in_v2) {
  std::optional<double> unified;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    // Where both versions are mounted, a controller that v1 lists is v1's.
    if (std::ranges::count(split(controllers, ','), controller) > 0) {
      return tightest_quota(root / "sys/fs/cgroup" / controller, group, in_v1);
    }
    if (controllers.empty()) {
      unified = tightest_quota(root / "sys/fs/cgroup", group, in_v2);
    }
  }
  return unified;
}

}  // namespace

std::optional<double> cpu_quota(const Path& root) {
  return own_quota(root, "cpu", v1_quota, v2_quota);
}

std::optional<double> memory_quota(const Path& root) {
  return own_quota(root, "memory", memory_limit, memory_limit);
}

}  // namespace perfgate
