#include "framework/system/files.hpp"

#include <gmock/gmock.h>

#include <string>

#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/support/errors.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;

struct Files : testing::Test {
  TemporaryFolder temporary;
  Path folder = temporary.path();
};

TEST_F(Files, AreReadBackWholeFromFoldersMadeOnTheWay) {
  for (const std::size_t size : {0, 65'536, 200'000}) {
    write_file(folder / "a/b/file", std::string(size, 'x'));
    EXPECT_EQ(read_file(folder / "a/b/file"), std::string(size, 'x'));
  }
}

TEST_F(Files, StayAsTheyWereUnlessCommitted) {
  write_file(folder / "file", "old");
  {
    AtomicFile file(folder / "file");
    file.write("new");
    EXPECT_EQ(read_file(folder / "file"), "old");
  }
  EXPECT_EQ(read_file(folder / "file"), "old");
  EXPECT_THAT(matching_files(folder, "{.*,*}"), ElementsAre(folder / "file"));
}

TEST_F(Files, AreWrittenThroughLinks) {
  write_file(folder / "target", "old");
  std::filesystem::create_symlink("target", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "target"), "new");
}

TEST_F(Files, AreNamedInErrors) {
  const std::string name = folder.string();
  write_file(folder / "file", "");
  EXPECT_EQ(error_of([&] { read_file(folder / "none"); }),
            name + "/none: cannot read: No such file or directory | check the path");
  EXPECT_EQ(error_of([&] { write_file(folder, ""); }),
            name + ": is not a regular file | name a file to write");
  EXPECT_EQ(error_of([&] { write_file(folder / "file/below", ""); }),
            name + "/file: cannot create the folder: Not a directory | check the path");
}

TEST_F(Files, OfAnEarlierCommandAreRemovedOrNamed) {
  write_file(folder / "full/file", "");
  EXPECT_EQ(error_of([&] { remove_earlier_output(folder / "full", "log"); }),
            folder.string() +
                "/full: cannot remove this earlier log: Directory not empty | remove it yourself, "
                "or choose another folder with --out");
  for (const char* name : {"none", "full/file/below", "full/file"}) {
    remove_earlier_output(folder / name, "log");
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder / "full"));
}

TEST_F(Files, GiveTheirLastLines) {
  write_file(folder / "log", std::string(20'000, 'x') + "\none\ntwo\n\n");
  EXPECT_EQ(read_tail(folder / "log", 2), "one\ntwo");
  EXPECT_EQ(read_tail(folder / "log", 3).size(), 8190);
  EXPECT_EQ(read_tail(folder / "none", 2), "");
}

TEST_F(Files, MatchOnceEachInOrderWhateverTheirFolderIsCalled) {
  const Path odd = folder / "[a]{b,c}*\\";
  for (const char* name : {"2.t", "1.t", "[1].u", "folder.t/inner"}) {
    write_file(odd / name, "");
  }
  EXPECT_THAT(matching_files(odd, "*.t"), ElementsAre(odd / "1.t", odd / "2.t"));
  EXPECT_THAT(matching_files(odd, "{2,*}.t"), ElementsAre(odd / "1.t", odd / "2.t"));
  EXPECT_THAT(matching_files(odd, "[1].u"), ElementsAre(odd / "[1].u"));
  EXPECT_THAT(matching_files(odd, "*.none"), ElementsAre());
}

TEST_F(Files, AreNotSearchedForByAPatternWhoseBracesExplode) {
  std::string pattern;
  for (int i = 0; i < 40; ++i) {
    pattern += "{a,b}";
  }
  EXPECT_THAT(error_of([&] { matching_files(folder, pattern); }),
              testing::HasSubstr("more than 10000 alternatives"));
}

TEST_F(Files, MayHaveTheLongestName) {
  write_file(folder / std::string(255, 'x'), "whole");
  EXPECT_EQ(read_file(folder / std::string(255, 'x')), "whole");
}

TEST(SafeFileName, IsOneDistinctComponent) {
  EXPECT_EQ(safe_file_name("gemm,batch=64_v1.2"), "gemm,batch=64_v1.2");
  EXPECT_EQ(safe_file_name(".."), "%2E.");
  EXPECT_EQ(safe_file_name("a/b"), "a%2Fb");
  EXPECT_EQ(safe_file_name("a%2Fb"), "a%252Fb");
  EXPECT_EQ(safe_file_name(""), "%");
}

}  // namespace
}  // namespace perfgate::test
