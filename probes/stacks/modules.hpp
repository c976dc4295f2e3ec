#pragma once

#include "probes/stacks/safe_read.hpp"

/// A stack knows a PyTorch module only by its address. A thread of our Python hook names them.
namespace perfgate::probe {

/// Frames of `code` are calls of the module that is their first argument.
void set_module_call(Address code);
/// Zero until it is set.
Address module_call();

/// A module was seen for the first time.
void ask_for_module_names();

/// Returns once names have been asked for since it last did.
void await_unnamed_module();

}  // namespace perfgate::probe
