#pragma once

#include "framework/base/units.hpp"
#include "framework/doctor/facts.hpp"

namespace perfgate::doctor {

/// Looks at this machine, and changes no setting. The driver is first tried in children, each of
/// which gets `timeout`, so a crash or a hang there is one more fact.
Facts examine(Nanos timeout);

}  // namespace perfgate::doctor
