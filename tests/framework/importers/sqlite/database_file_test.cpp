#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zlib.h>

#include "framework/importers/sqlite/importers.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/framework/importers/sqlite/databases.hpp"
#include "tests/support/errors.hpp"

namespace perfgate {
namespace {

using ::testing::HasSubstr;

class DatabaseFile : public test::WithDatabases {
 protected:
  /// Its last pages belong to a table that is never read.
  Path padded(const std::string& tables) {
    return database(tables +
                    "; CREATE TABLE other (a); INSERT INTO other VALUES (zeroblob(20000))");
  }
  Path nsys() { return padded("CREATE TABLE StringIds (id, value)"); }
  Path nvprof() {
    return padded("CREATE TABLE StringTable (_id_, value); CREATE TABLE Version (v)");
  }

  /// The error of the importer that claims `file`.
  static std::string refusal(const Path& file) {
    for (const Importer& importer : {nsys_importer(), nvprof_database_importer()}) {
      if (recognises(importer, file)) {
        return test::error_of([&] { importer.read(file); });
      }
    }
    return "not recognised";
  }
};

TEST_F(DatabaseFile, IsRecognisedByItsTables) {
  EXPECT_TRUE(recognises(nsys_importer(), nsys()));
  EXPECT_FALSE(recognises(nsys_importer(), nvprof()));
  EXPECT_TRUE(recognises(nvprof_database_importer(), nvprof()));
  EXPECT_FALSE(recognises(nvprof_database_importer(), nsys()));
  EXPECT_EQ(refusal(database("CREATE TABLE recipes (name)")), "not recognised");
  write_file(path("text"), "CREATE TABLE StringTable");
  EXPECT_EQ(refusal(path("text")), "not recognised");
}

TEST_F(DatabaseFile, IsCutShortWhereverItEnds) {
  for (const Path& file : {nsys(), nvprof()}) {
    const std::size_t size = std::filesystem::file_size(file);
    for (const std::size_t kept : {size - 1, size - 4096, 4096UL, 100UL, 16UL}) {
      std::filesystem::resize_file(file, kept);
      EXPECT_THAT(refusal(file), HasSubstr("cut short")) << kept;
    }
  }
}

TEST_F(DatabaseFile, IsDamagedIfAPageIsOverwritten) {
  for (const std::size_t offset : {100, 4096, 8192}) {
    const Path file = nsys();
    write_file(file, read_file(file).replace(offset, 64, 64, '\x7F'));
    EXPECT_THAT(refusal(file), HasSubstr("the database is damaged")) << offset;
  }
}

TEST_F(DatabaseFile, MustBeUnpacked) {
  const std::string contents = read_file(nsys());
  gzFile packed = gzopen(path("packed").c_str(), "wb");
  gzfwrite(contents.data(), 1, contents.size(), packed);
  gzclose(packed);
  EXPECT_THAT(refusal(path("packed")), HasSubstr("unpack it"));
}

TEST_F(DatabaseFile, IsUnfinishedWhileChangesWaitBesideIt) {
  const Path file = nsys();
  write_file(file.string() + "-journal", "");
  EXPECT_EQ(refusal(file), "no error");
  write_file(file.string() + "-wal", "7");
  EXPECT_THAT(refusal(file), HasSubstr("unfinished changes"));
}

TEST_F(DatabaseFile, IsReadUnderAnyNameAndLeavesNothingBehind) {
  const Path file = path("folder") / "a b?mode=rw#%41 größe";
  write_file(file, read_file(padded("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                                    "CREATE TABLE StringIds (id, value)")));
  const auto changed = std::filesystem::last_write_time(file.parent_path());
  EXPECT_EQ(refusal(file), "no error");
  EXPECT_EQ(std::filesystem::last_write_time(file.parent_path()), changed);
  EXPECT_EQ(matching_files(file.parent_path(), "*"), std::vector{file});
}

}  // namespace
}  // namespace perfgate
