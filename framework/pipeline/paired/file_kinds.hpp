#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "framework/system/files.hpp"

/// What a file that a workload used is, as far as its path and contents tell. None of these throws
/// for a file that is gone or cannot be read.
namespace perfgate {

/// What may stand beside a path in a shell's command, a flag or a search path.
inline constexpr std::string_view k_around_paths = " \t\n'\"=:;&|()<>,";

/// Whether `path` is `root` or lies below it, by their spelling.
bool lies_within(const Path& path, const Path& root);

/// The Python source whose cached bytecode `file` is; else `file`.
Path behind_bytecode(const Path& file);

/// Whether it is a program, a library, a script or a module.
bool is_code(const Path& file);

/// Whether it belongs to installed packages, such as a virtual environment's, below `root`.
bool is_installed(const Path& file, const Path& root);

/// Whether a folder on the way to it has the name of a cache.
bool is_cached(const Path& file);

/// Whether it is how an editable install tells Python where its sources are.
bool is_editable_link(const Path& file);

/// The folder of sources that CMake or pip says a compiled `file` was built from.
std::optional<Path> built_from(const Path& file);

/// A hash of the contents.
std::size_t digest_of(const Path& file);

/// Whether both are regular files, with other contents.
bool contents_differ(const Path& a, const Path& b);

}  // namespace perfgate
