#pragma once

#include "framework/importers/common/importer.hpp"
#include "framework/system/files.hpp"
#include "framework/system/sqlite/database.hpp"

namespace perfgate {

enum class Profiler { none, nsys, nvprof };

/// Which profiler wrote a file. A SQLite file that cannot be opened is always given to one of them,
/// so that reading it says why.
Profiler profiler_of(const Candidate& candidate);

/// Opens a database for reading. Throws an Error if it is packed, cut short, unfinished or damaged.
sqlite::Database open_intact(const Path& path);

/// Throws an Error if the file is gzip, which SQLite and nsys cannot read.
void require_unpacked(const Path& path);

}  // namespace perfgate
