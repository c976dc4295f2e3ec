#pragma once

#include <string>

#include "framework/model/suite.hpp"
#include "framework/suite/recipe.hpp"
#include "framework/system/process.hpp"

namespace perfgate::suite_file {

/// Throws an Error unless the `name` of a suite or workload can label a report and name a file.
void check_name(const std::string& name, const Place& place);

/// The workload for one `combination` of a recipe's matrix. `recipe.base` must have its folder.
Workload make_workload(const Recipe& recipe, const Variables& combination, Variables environment,
                       SuiteSize& size);

}  // namespace perfgate::suite_file
