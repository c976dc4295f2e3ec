#include "framework/importers/common/profiler_trace.hpp"
#include "framework/importers/sqlite/database_file.hpp"
#include "framework/importers/sqlite/importers.hpp"
#include "framework/importers/sqlite/nsys_tables.hpp"

namespace perfgate {
namespace {

Trace read_nsys(const Path& path) {
  const sqlite::Database database = open_intact(path);
  if (database.has_table("PERFGATE_TRACE")) {
    return read_own_export(database, path);
  }
  Trace trace = read_nsys_events(database, {});
  read_nsys_devices(database, trace);
  read_nsys_session(database, trace);
  finish_profiler_trace(trace);
  return trace;
}

}  // namespace

Importer nsys_importer() {
  return {.name = "nsys-sqlite",
          .summary = "Nsight Systems SQLite export",
          .recognises = [](const Candidate& file) { return profiler_of(file) == Profiler::nsys; },
          .read = read_nsys};
}

}  // namespace perfgate
