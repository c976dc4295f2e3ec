#pragma once

#include <string_view>

#include "framework/model/trace.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// A trace file is these bytes, one byte of version, and a zstd frame. The frame holds the fields
/// that `trace_layout.hpp` lists, as variable-length integers.
inline constexpr std::string_view k_trace_magic = "perfgate trace\n";
inline constexpr int k_trace_version = 3;

/// Writes a finished trace to `file`, and commits it.
void write_trace(AtomicFile& file, const Trace& trace);

/// Throws an Error if the file is no trace, is damaged, or has a newer version.
Trace read_trace(const Path& path);

}  // namespace perfgate
