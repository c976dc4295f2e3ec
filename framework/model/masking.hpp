#pragma once

#include "framework/model/measurement.hpp"
#include "framework/model/suite.hpp"
#include "framework/model/trace.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

/// Those of our environment, and of the workload's `env` and command.
Secrets secrets_of(const Workload& workload);

/// Masks all text that a program or its profiler gave: names, messages and the command. Names that
/// differed still do. `published` is as for `Secrets::for_names`.
void mask_secrets(Trace& trace, const Secrets& secrets, std::string_view published = {});

void mask_secrets(Problem& problem, const Secrets& secrets);

/// Masks how a run was started and why it was blessed. A stored one may hold a URL's password.
void mask_secrets(Measurement& measurement, const Secrets& secrets);

}  // namespace perfgate
