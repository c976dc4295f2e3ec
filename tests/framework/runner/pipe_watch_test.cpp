#include "framework/runner/process/pipe_watch.hpp"

#include <gtest/gtest.h>

#include "framework/system/process.hpp"

namespace perfgate {
namespace {

/// Also expects the script to print and succeed as it does unwatched.
std::optional<int> failure_hidden_in(const std::string& script) {
  const auto output_of = [](const std::string& text) {
    return ask_program({"env", "--default-signal=PIPE", "sh", "-c", text}).output;
  };
  const TemporaryFolder folder;
  const PipeWatch watch(script, folder.path() / "it's here");
  const std::optional<std::string> plain = output_of(script);
  EXPECT_TRUE(plain) << script;
  EXPECT_EQ(output_of(watch.script()), plain) << watch.script();
  return watch.hidden_failure();
}

TEST(PipeWatch, SeesAFailureBeforeAnyPipe) {
  for (const char* script : {
           "sh -c 'exit 7' | cat",
           "echo a|(cat; exit 7)|cat",
           "cd / && A=1 sh -c 'exit 7' 2>&1 |\n cat; echo after",
           "exec sh -c 'exit 7' | head -n 1",
           "{ echo a; exit 7; } | cat || exit 1",
           "set -e; { sh -c 'exit 7'; echo never; } | cat",
           "for i in 1 2; do (exit 7) | cat; done | cat",
           "if true | cat; then (exit 7) | cat; fi",
           "f() { return 7 | cat; }; f",
           "case b in (a|b) exit 7 | cat;; c) ;; esac",
           "cat <<-'A' | cat # it's | fine\n\tdon't | stop\n\tA\nexit 7 \\\n | cat",
           "(exit 7) | grep -v x | cat",
       }) {
    EXPECT_EQ(failure_hidden_in(script), 7) << script;
  }
  EXPECT_EQ(failure_hidden_in("false | head"), 1);
  EXPECT_EQ(failure_hidden_in("sh -c 'kill -KILL $$' | cat"), 137);
}

TEST(PipeWatch, TakesNoExpectedEndForAFailure) {
  for (const char* script : {
           "yes | head -n 2 && echo on",
           "(trap '' PIPE; exec yes) | head -n 2 | cat",
           "echo a | LC_ALL=C grep b | wc -l",
           "false | cat || true",
           "{ false || true; } | cat",
           "if false | cat; then echo a; fi; until false | cat; do :; done",
           "! false | grep a",
           "false | cat & wait",
           "echo $(false | wc -l) `false | wc -l`",
       }) {
    EXPECT_EQ(failure_hidden_in(script), std::nullopt) << script;
  }
}

TEST(PipeWatch, LeavesAScriptAloneThatHasNoPipeOrIsNotPosix) {
  for (const char* script :
       {R"sh(echo 'a|b' "c|$(echo ")|")" d\|e ${f:-|} >| g || h # | i)sh",
        "case a in a|b) c;; esac", "cat <<A\na | b\nA", "[[ a =~ b|c ]]", "a &> b | c", "a |& b",
        "diff <(a) b | c", "((a | b))", "a |", "| a", "a | b )", "{ a | b", "a \\"}) {
    EXPECT_EQ(PipeWatch(script, "record").script(), script);
  }
}  // namespace

}  // namespace
}  // namespace perfgate
