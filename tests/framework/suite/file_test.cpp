#include <string>

#include "framework/system/atomic_file.hpp"
#include "tests/framework/suite/parsing.hpp"

namespace perfgate::test {
namespace {

TEST(SuiteFile, IsNamedAfterItsStemAndRunsInItsFolder) {
  const TemporaryFolder folder;
  const Path file = folder.path() / "gemm.toml";
  write_file(file, workload_with(""));
  const Suite suite = load_suite(file, {});
  EXPECT_EQ(suite.name, "gemm");
  EXPECT_EQ(suite.file, file);
  EXPECT_EQ(suite.workloads.at(0).cwd, std::filesystem::canonical(folder.path()));
}

TEST(SuiteFile, ClimbsOutOfALinkedFolderAsTheSystemDoes) {
  const TemporaryFolder folder;
  const Path root = std::filesystem::canonical(folder.path());
  write_file(root / "project/suites/a.toml", workload_with("cwd = '..'"));
  std::filesystem::create_directory_symlink(root / "project/suites", root / "link");
  EXPECT_EQ(load_suite(root / "link/a.toml", {}).workloads.at(0).cwd, root / "project");
}

TEST(SuiteFile, MustBeReadableAndAtMostOneMebibyte) {
  const TemporaryFolder folder;
  const Path file = folder.path() / "a.toml";
  const auto load = [&] { load_suite(file, {}); };
  EXPECT_THAT(error_of(load), StartsWith(file.string() + ": cannot read: No such file"));

  std::string text = workload_with("");
  text.resize(std::size_t{1024} * 1024, ' ');
  write_file(file, text);
  EXPECT_EQ(error_of(load), "no error");
  write_file(file, text + " ");
  EXPECT_THAT(error_of(load), StartsWith(file.string() + ": the file is larger than 1 MiB"));
}

TEST(SuiteFile, MayHaveAByteOrderMarkAndWindowsLineEnds) {
  const std::string text = "\xEF\xBB\xBF[[workload]]\r\nname = 'w'\r\ncommand = '''a\r\nb'''\r\n";
  EXPECT_EQ(first_workload(text).command.shown, "a\nb");
  EXPECT_THAT(mistake_in(text + "rusn = 1\r\n"), is_mistake("5:1", "'rusn'", "'runs'"));
}

TEST(SuiteFile, NamesAnEncodingOtherThanUtf8) {
  expect_mistakes("",
                  {
                      {std::string("\xFF\xFE#\0", 4), "1:1", "UTF-16", "iconv -f UTF-16"},
                      {std::string("\xFE\xFF\0#", 4), "1:1", "UTF-16", "iconv -f UTF-16"},
                      {std::string("#\0 \0", 4), "1:1", "UTF-16 or not text", "UTF-8"},
                      {workload_with("timeout = '2\xB5s'"), "4:13", "Latin-1", "save it as UTF-8"},
                  });
}

TEST(SuiteFile, ExplainsCommonSlipsOfSyntax) {
  expect_workload_mistakes({
      {"budgets.wall_time = { max_increase = 2% }", "4:39", "invalid TOML", "quotes: \"2%\""},
      {"timeout = 5 min # slow", "4:13", "invalid TOML", "quotes: \"5 min\""},
      {"timeout = 2\u00b5s", "4:12", "invalid TOML", "quotes: \"2\u00b5s\""},
      {"cwd = \u201cdata\u201d", "4:7", "invalid TOML", "curly quotes"},
      {"cwd\u00a0= 'data'", "4:4", "invalid TOML", "no-break"},
      {"```", "4:1", "invalid TOML", "Markdown"},
      {"runs = 1\rwarmup = 1", "4:10", "invalid TOML", "CR alone"},
      {"cwd = data", "4:7", "invalid TOML", "text in quotes"},
      {R"(cwd = "a\d")", "4:10", "escape sequence", "single quotes"},
      {"[workload.kernels.*gemm*]", "4:19", "invalid TOML", "glob in quotes"},
      {"[*]", "4:2", "invalid TOML", "[[workload]]"},
      {"env = {\nA = 1 }", "4:8", "invalid TOML", "on one line"},
      {"name = 'again'", "4:8", "redefine", "once"},
      {"[workload]", "4:1", "redefine", "double brackets"},
  });
}

}  // namespace
}  // namespace perfgate::test
