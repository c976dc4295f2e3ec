#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/model/suite.hpp"
#include "framework/suite/entry.hpp"
#include "framework/suite/recipe.hpp"

namespace perfgate::suite_file {

/// The most that `runs` and `warmup` may ask for.
inline constexpr int k_max_runs = 10'000;

/// Each reads the value of one workload key, and throws an Error that shows its right form.
WrittenCommand read_command(const Entry& entry);
std::vector<Text> read_paths(const Entry& entry);
Source read_source(const Entry& entry);
bool read_explain(const Entry& entry);
RunLimits read_measurements(const Entry& entry);
Nanos read_timeout(const Entry& entry);

/// Sets the variables of an `env` table in `env`, and leaves its others.
void read_env(const Entry& entry, std::map<std::string, Text>& env);

}  // namespace perfgate::suite_file
