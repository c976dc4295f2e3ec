#pragma once

#include "framework/model/bisect_result.hpp"
#include "reporters/document/document.hpp"

namespace perfgate::doc {

/// What a bisection found, without the report that follows it.
Blocks bisect_page(const BisectResult& result);

}  // namespace perfgate::doc
