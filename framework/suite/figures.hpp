#pragma once

#include <vector>

#include "framework/suite/budgets.hpp"

namespace perfgate::suite_file {

/// Adds a budget for each entry of a `figures` table.
void read_figures(const Entry& table, std::vector<WrittenBudget>& budgets);

}  // namespace perfgate::suite_file
