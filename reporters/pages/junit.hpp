#pragma once

#include <string>

#include "framework/model/report.hpp"

namespace perfgate {

/// The report as JUnit XML that Jenkins' schema accepts: a suite for each workload and a case for
/// each check. It holds a failure or an error exactly if the gate fails.
std::string render_junit(const Report& report);

}  // namespace perfgate
