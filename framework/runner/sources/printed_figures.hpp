#pragma once

#include <string_view>

#include "framework/model/budget.hpp"
#include "framework/model/sample.hpp"

namespace perfgate {

/// The figure of `budget`, from the last place where a run's `log` has it.
Figure printed_figure(const Budget& budget, std::string_view log);

}  // namespace perfgate
