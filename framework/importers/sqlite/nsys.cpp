#include "framework/importers/sqlite/nsys.hpp"

#include "framework/importers/common/profiler_trace.hpp"
#include "framework/importers/sqlite/database_file.hpp"
#include "framework/importers/sqlite/nsys_devices.hpp"
#include "framework/importers/sqlite/nsys_events.hpp"
#include "framework/importers/sqlite/nsys_session.hpp"
#include "framework/importers/sqlite/own_export.hpp"

namespace perfgate {
namespace {

Trace read_nsys_export(const sqlite::Database& database) {
  Trace trace = read_nsys_events(database, {});
  read_nsys_devices(database, trace);
  read_nsys_session(database, trace);
  finish_profiler_trace(trace);
  return trace;
}

Trace read_nsys(const Path& path) {
  const sqlite::Database database = open_intact(path);
  return is_own_export(database) ? read_own_export(database, path) : read_nsys_export(database);
}

}  // namespace

Importer nsys_importer() {
  return {.name = "nsys-sqlite",
          .summary = "Nsight Systems SQLite export",
          .recognises = [](const Candidate& file) { return profiler_of(file) == Profiler::nsys; },
          .read = read_nsys};
}

}  // namespace perfgate
