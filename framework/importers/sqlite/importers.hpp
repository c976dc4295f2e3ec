#pragma once

#include "framework/importers/common/importer.hpp"

/// Importers of profilers' databases, a source file each.
namespace perfgate {

/// SQLite exports of Nsight Systems, and ours in the same layout.
Importer nsys_importer();

/// Reports of Nsight Systems (.nsys-rep, .qdrep), through the `nsys export` in PATH.
Importer nsys_report_importer();

/// What `nvprof --export-profile` writes.
Importer nvprof_database_importer();

}  // namespace perfgate
