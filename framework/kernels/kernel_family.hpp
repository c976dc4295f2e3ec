#pragma once

#include <string>
#include <string_view>

/// What stays of a kernel's name from one build to the next. docs/importers.md has examples.
/// Names may be mangled. The results are keys to compare, not text to show.
namespace perfgate {

/// The C++ spelling without the hashes that follow the checkout's path.
std::string unhashed_name(std::string_view name);

/// `unhashed_name` without counters, lambda numbers and tiles. The operation, the data types and
/// the kind of math stay, so a kernel of another family is another implementation.
std::string kernel_family(std::string_view name);

}  // namespace perfgate
