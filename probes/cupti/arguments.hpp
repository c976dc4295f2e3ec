#pragma once

#include <string_view>

#include "probes/cupti/api.hpp"
#include "probes/wire/records.hpp"

/// What only the arguments of a few rare driver calls tell: the physical memory behind virtual
/// addresses, and what a graph holds.
namespace perfgate::probe {

/// Records what a call that succeeded did. It began at `start`.
using ArgumentReader = void (*)(const CudaApi& api, const void* arguments, wire::Time start);

/// The reader for the driver call of that name, or null.
ArgumentReader argument_reader(std::string_view name);

}  // namespace perfgate::probe
