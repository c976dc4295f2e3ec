#pragma once

#include <string_view>
#include <vector>

#include "framework/model/shard.hpp"
#include "framework/model/suite.hpp"

namespace perfgate {

/// The part of `workloads` that "I/N" names. Throws an Error for any other text.
Shard plan_shard(std::string_view text, const std::vector<Workload>& workloads);

}  // namespace perfgate
