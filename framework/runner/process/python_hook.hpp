#pragma once

#include <string>
#include <utility>

#include "framework/model/trace.hpp"
#include "framework/system/files.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

/// Has every Python that starts with `variables` run our hook, unless they switch it off. The hook
/// runs through links in `scratch`, so that Python caches nothing in the installed tree.
void inject_python_hook(Variables& variables, const Path& scratch);

/// Undoes that.
void remove_python_hook(Variables& variables, const Path& scratch);

/// Whether any Python of a recorded program ran it.
bool ran_hook(const Trace& trace);

/// As `inject_python_hook`, for the hook of a paired run, which has Python import from the tree
/// `own` what it would have taken from `other`. It needs no probe.
void inject_tree_hook(Variables& variables, const Path& scratch, const Path& own,
                      const Path& other);

/// The `own` and `other` that `variables` were given so; else both are empty.
std::pair<std::string, std::string> hooked_trees(Variables variables);

}  // namespace perfgate
