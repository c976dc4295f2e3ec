#pragma once

#include <set>
#include <span>
#include <string>

#include "framework/model/trace.hpp"

namespace perfgate {

/// The PyTorch modules that `context` is in: those that were called, and those that hold them, as
/// "layers" does "layers.3".
std::set<std::string> modules_around(const Trace& trace, ContextId context);

/// The innermost module that holds all of `modules`, with "*" for a number in which they differ:
/// "layers.*.mlp". Empty if there is none, or only such numbers would be left.
std::string common_module(std::span<const std::string> modules);

}  // namespace perfgate
