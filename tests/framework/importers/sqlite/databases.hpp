#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "framework/importers/common/importer.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/sqlite/database.hpp"
#include "reporters/export/sqlite/sqlite.hpp"

namespace perfgate::test {

/// A folder in which a test makes databases.
class WithDatabases : public ::testing::Test {
 protected:
  Path path(const std::string& name) const { return folder_.path() / name; }

  /// A new database, made by `sql`.
  Path database(const std::string& sql) {
    Path file = path(std::to_string(++count_));
    sqlite::Database::draft(file).execute(sql);
    return file;
  }

  Path exported(const Trace& trace) {
    Path file = path(std::to_string(++count_));
    AtomicFile output(file);
    write_sqlite(trace, output);
    output.commit();
    return file;
  }

  static bool recognises(const Importer& importer, const Path& file) {
    return importer.recognises({file, Input(file).read(std::size_t{256} * 1024)});
  }

  /// Each row of a query, with "|" between its cells.
  static std::vector<std::string> query(const Path& file, const std::string& sql) {
    const sqlite::Database opened = sqlite::Database::read_only(file);
    std::vector<std::string> rows;
    for (sqlite::Statement row = opened.prepare(sql); row.step();) {
      std::string& line = rows.emplace_back();
      for (int column = 0; column < row.column_count(); ++column) {
        line.append(column == 0 ? "" : "|").append(row.is_null(column) ? "NULL" : row.text(column));
      }
    }
    return rows;
  }

 private:
  TemporaryFolder folder_;
  int count_ = 0;
};

}  // namespace perfgate::test
