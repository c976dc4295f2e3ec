#include <gmock/gmock.h>

#include "tests/framework/cli/fixtures.hpp"

namespace perfgate::test {
namespace {

class PrintedFigures : public LiveTest {
 protected:
  Outcome gate(const std::string& output, const std::string& place = "") const {
    box.write("output", output);
    box.write("s.toml",
              "[[workload]]\nname = 'w'\nsource = 'host'\ncommand = 'cat output'\nruns = 3\n"
              "[workload.figures.rate]\nmin = 1\n" +
                  place);
    return box.sh("perfgate run s.toml");
  }

  double value_in(const std::string& output, const std::string& place = "") const {
    EXPECT_THAT(gate(output, place), Exits(0));
    return box.check("rate", "figure").at("current");
  }

  std::string fault_in(const std::string& output, const std::string& place = "") const {
    EXPECT_THAT(gate(output, place), Exits(3));
    return box.check("rate", "figure").at("note");
  }
};

TEST_F(PrintedFigures, AreFromTheLastLineOfJsonWithTheirKey) {
  EXPECT_EQ(
      value_in("{\"rate\": 2}\n{\"rate\": 3.5, \"loss\": NaN}\r\n{\"done\": 1}\n{'rate': 9}\n"),
      3.5);
  EXPECT_EQ(value_in("\x1b[32m{\"a b\": 1e3}\x1b[0m", "json = 'a b'"), 1000);
}

TEST_F(PrintedFigures, AreFromTheLastMatchOfTheirRegex) {
  const std::string regex = R"(regex = '([\d.,]+) it/s')";
  EXPECT_EQ(value_in("2 it/s\n3 it/s\r4 it/s, then 5.5 it/s\ndone\n", regex), 5.5);
  EXPECT_EQ(value_in(std::string(1'000'000, '7') + " 6 it/s", regex), 6);
  EXPECT_THAT(fault_in("2 it/s\n1,200 it/s\n", regex), HasSubstr("'1,200'"));
}

TEST_F(PrintedFigures, AreNeverTakenFromAnEarlierLineThanTheLast) {
  EXPECT_THAT(fault_in("{\"rate\": 2}\n{\"rate\": NaN}\n"), HasSubstr("no plain number"));
  EXPECT_THAT(fault_in("rate: 2\n"), HasSubstr("is a JSON object with the key 'rate'"));
  std::string chatter;
  while (chatter.size() < 6'000'000) {
    chatter.append(999, 'x').push_back('\n');
  }
  EXPECT_THAT(fault_in("{\"rate\": 2}\n" + chatter + "{\"rate\": 0}\n" + chatter),
              HasSubstr("that is kept"));
}

TEST_F(PrintedFigures, AreFoundBehindAProgressBar) {
  EXPECT_EQ(value_in("{\"rate\": 400}\n\r100%|###| 5/5{\"rate\": 3}\n"), 3);
  EXPECT_THAT(fault_in("{\"rate\": 400}\n{\"rate\": 1e999}\n"), HasSubstr("no plain number"));
}

TEST_F(PrintedFigures, AreNeverPartOfALongerNumber) {
  for (const char* regex : {"regex = 'rate ([0-9.]+)'", "regex = '([0-9.]+) ms'"}) {
    EXPECT_THAT(fault_in("rate 1.2e+06 ms\n", regex), HasSubstr("1.2e+06"));
    EXPECT_THAT(fault_in("rate 1,200 ms\n", regex), HasSubstr("1,200"));
    EXPECT_EQ(value_in("step 7, rate 1.5 ms, 12 left\n", regex), 1.5);
  }
}

TEST_F(PrintedFigures, AreGatedAgainstTheirBaseline) {
  host_suite(R"(command = 'echo {\"rate\": $RATE}'
runs = 3
figures.rate.max_decrease = "5%")");
  ASSERT_THAT(box.sh("RATE=100 perfgate bless s.toml"), Exits(0));
  EXPECT_THAT(box.sh("RATE=97 perfgate run s.toml"), Exits(0));
  EXPECT_THAT(box.sh("RATE=82 perfgate run s.toml"), Exits(1));
  EXPECT_THAT(box.sh("perfgate comment perfgate-out/report.json --dry-run").out, HasSubstr("rate"));
  EXPECT_THAT(box.sh("RATE=1000 perfgate run s.toml"), Exits(4));
}

}  // namespace
}  // namespace perfgate::test
