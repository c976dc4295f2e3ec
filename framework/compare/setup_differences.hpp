#pragma once

#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"

namespace perfgate {

/// What differs between two Measurements besides the code: the machine, the command and its
/// variables.
std::vector<Difference> find_differences(const Provenance& baseline, const Provenance& current);

/// The libraries that both loaded, and in different versions. Of many, the rest are counted.
std::vector<Difference> library_differences(const Measurement& baseline,
                                            const Measurement& current);

/// The facts of `subject` that both sides have, with other values.
std::vector<Difference> changed_facts(const Measurement& baseline, const Measurement& current,
                                      const Subject& subject);

}  // namespace perfgate
