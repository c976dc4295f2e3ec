#pragma once

#include "framework/model/report.hpp"

namespace perfgate {

/// `report` with each budget's file named from the top of its repository, by which forges find it.
Report with_repository_paths(Report report);

}  // namespace perfgate
