#pragma once

#include <string>
#include <string_view>

namespace perfgate {

/// The C++ spelling of a kernel's name. Names that are not mangled are returned as they are, and
/// those that the system cannot demangle as their qualified function name followed by "<...>".
std::string demangle(std::string_view name);

/// Whether `demangle` had to leave the arguments out, so that other kernels may read the same.
bool is_abridged(std::string_view demangled);

/// The function alone, without return type, namespace, template arguments or parameters.
/// `name` may be mangled.
std::string bare_name(std::string_view name);

/// A name for tables: the function and its template arguments, which often say what a generic
/// kernel does, without namespaces, lambdas and parameters. `name` may be mangled.
std::string readable_name(std::string_view name);

/// `readable_name`, cut to fit a sentence.
std::string name_in_prose(std::string_view name);

/// Whether a suite's kernel glob selects `name`, by its demangled or its bare spelling, or if it
/// cannot be demangled, as it stands. A counter or lambda number in the glob stands for any.
bool kernel_matches(std::string_view pattern, std::string_view name);

/// The same, but a number in the glob stands for itself.
bool kernel_matches_as_written(std::string_view pattern, std::string_view name);

}  // namespace perfgate
