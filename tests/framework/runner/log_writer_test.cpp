#include "framework/runner/process/log_writer.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace perfgate {
namespace {

class WrittenLog : public ::testing::Test {
 protected:
  /// Writes `output` in pieces that end anywhere.
  std::string log_of(std::string_view output) {
    constexpr std::size_t piece = 65'521;
    for (std::size_t at = 0; at < output.size(); at += piece) {
      writer.add(output.substr(at, piece));
    }
    writer.finish();
    return read_file(file);
  }

  static std::string repeated(std::string_view text, std::size_t size) {
    std::string result;
    while (result.size() < size) {
      result += text;
    }
    return result;
  }

  TemporaryFolder folder;
  Path file = folder.path() / "log";
  LogWriter writer{file, Secrets(Variables{{"A_TOKEN", "QQQQ-QQQQ"}})};
};

TEST_F(WrittenLog, NeverHoldsPartOfASecret) {
  writer.add("one\ntwo QQQQ-");
  EXPECT_EQ(read_file(file), "one\n");
  EXPECT_EQ(log_of("QQQQ three"), "one\ntwo ********* three");
}

TEST_F(WrittenLog, IsWholeUpToTwiceWhatIsKept) {
  const std::string output = repeated("a line\n", 2 * LogWriter::k_kept);
  EXPECT_TRUE(log_of(output) == output);
}

TEST_F(WrittenLog, KeepsTheHeadAndTailOfAFloodAndCountsTheRest) {
  const std::string output = "first\n" + repeated("again\n", 6 * LogWriter::k_kept) + "last";
  const std::string log = log_of(output);
  EXPECT_LT(log.size(), 2 * LogWriter::k_kept + 100'000);
  EXPECT_TRUE(log.starts_with("first\nagain\n") && log.ends_with("again\nlast"));
  const std::size_t head = log.find("\n[perfgate left out ");
  const std::size_t tail = log.find("]\n") + 2;
  const std::size_t left_out = output.size() - head - (log.size() - tail);
  EXPECT_EQ(log.substr(head, tail + 6 - head),
            "\n[perfgate left out " + std::to_string(left_out) + " bytes here]\nagain\n");
}

TEST_F(WrittenLog, CutsNoSecretInALineWithoutEnd) {
  const std::string log = log_of(repeated("QQQQ-QQQQ", 4 * LogWriter::k_kept));
  EXPECT_LT(log.size(), 2 * LogWriter::k_kept + 100);
  EXPECT_EQ(std::ranges::count(log, 'Q'), 0);
  EXPECT_EQ(std::ranges::count(log, '*'), 2 * LogWriter::k_kept);
}

}  // namespace
}  // namespace perfgate
