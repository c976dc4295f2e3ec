#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// "evil" shows that the text arrived.
constexpr std::string_view k_markup =
    "evil | `` ` </script><script>x()</script><img src=x> @octocat ##[error]x ]]> \"";
constexpr std::string_view k_controls =
    "\n::error::evil\r::error::evil\n\n# @octocat \x1b[31m\x1b]0;x\a\xc2\x9b"
    "31m\x7f \xff\xc3 #\x1b[m#[error]";

std::vector<std::string> hostile_names() {
  std::vector<std::string> names;
  for (const char* start : {"::error::", " ::error::", "=", "+", "-", "@", "\x1b[m=", "`"}) {
    names.push_back(fmt::format("{}{}{}", start, k_markup, k_controls));
  }
  names.emplace_back("::error::evil");
  return names;
}

Trace hostile_trace(Nanos length) {
  TraceBuilder builder;
  Nanos time{};
  for (const std::string& name : hostile_names()) {
    builder.range(name, time, time + 3 * length).mark(name, time);
    builder.launch(name, time + 1ns, time + length, time + 2 * length);
    time += 3 * length;
  }
  Trace trace = builder.build();
  trace.devices.at(0).name = trace.environment.gpu = hostile_names().front();
  trace.command = fmt::format("{}{}", length.count(), hostile_names().front());
  return trace;
}

std::string hostile_benchmarks(int time) {
  nlohmann::json results{{"context", {{"num_cpus", 1}}}};
  for (const std::string& name : hostile_names()) {
    results["benchmarks"].push_back({{"name", valid_utf8(name)},
                                     {"run_type", "iteration"},
                                     {"iterations", 1},
                                     {"real_time", time},
                                     {"cpu_time", time},
                                     {"time_unit", "ns"},
                                     {valid_utf8(name), 1}});
  }
  return results.dump();
}

/// Sends hostile names and logs through the real perfgate, and reads each output as its consumer
/// would.
class HostileText : public LiveTest {
 protected:
  HostileText() {
    box.write("name", hostile_names().front());
    box.write("s.toml", fmt::format(R"(name = '::error::{0}'
[[workload]]
name = '={0}'
traces = 'w/*.trace'
budgets.kernel_time = {{ max_increase = '5%' }}
ranges.'*<script>* @octocat ##[*'.kernel_time = {{ max_increase = '5%' }}
[[workload]]
name = '@{0}'
traces = 'b?.json'
benchmarks.'*'.real_time = {{ max_increase = '5%' }}
[[workload]]
name = '::error::{0}'
source = 'host'
runs = 1
command = 'cat name; test ! -e broken # {0}'
budgets.peak_rss = {{ max = '100 GB' }}
)",
                                    k_name));
    measure(100);
  }

  /// A suite's own names are short, and hold no controls.
  static constexpr std::string_view k_name = "evil | ` <script>x()</script> @octocat ##[error]x";

  void measure(int time) const {
    record("w", std::vector(3, hostile_trace(time * 1us)));
    for (const char* file : {"b1.json", "b2.json", "b3.json"}) {
      box.write(file, hostile_benchmarks(time));
    }
  }

  static void expect_no_controls(const std::string& text) {
    // Not EXPECT_EQ, which would print both in full.
    EXPECT_TRUE(printable(text) == replace_all(text, "\r\n", "\n"));
  }

  /// Nothing that a terminal or a GitHub runner obeys, but for `annotations` of our own.
  static void expect_inert(const std::string& text, bool annotations = false) {
    expect_no_controls(text);
    for (const std::string_view line : split(text, '\n')) {
      const bool ours = annotations && (line.starts_with("::error file=s.toml,") ||
                                        line.starts_with("::error title="));
      EXPECT_FALSE(!ours && trim(line).starts_with("::")) << line;
      EXPECT_EQ(line.find("##["), std::string::npos) << line;
    }
  }

  /// Runs perfgate, whose stdout or stderr must show hostile text, and returns the stdout.
  std::string shown_by(const std::string& arguments, int code) const {
    SCOPED_TRACE(arguments);
    const Outcome outcome =
        box.sh("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md perfgate " + arguments);
    EXPECT_THAT(outcome, Exits(code));
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("evil"));
    expect_inert(outcome.out, arguments.starts_with("run") || arguments.starts_with("merge"));
    expect_inert(outcome.err);
    return outcome.out;
  }

  /// Through GitHub's own parser: every mention is in code, and no element is foreign.
  void expect_inert_markdown(const std::string& text) const {
    expect_inert(text);
    box.write("page.md", text);
    const auto count = [&](const std::string& nodes) {
      return std::string(trim(box.sh("cmark-gfm --unsafe -e table -e autolink page.md | "
                                     "xmllint --html --xpath 'count(" +
                                     nodes + ")' -")
                                  .out));
    };
    EXPECT_THAT(count(R"(//code[contains(., "@octocat")])"), ::testing::MatchesRegex("[1-9].*"));
    EXPECT_EQ(count(R"(//script | //img | //a | //h1 |
                       //text()[contains(., "@octocat") and not(ancestor::code)])"),
              "0")
        << text;
  }

  void expect_inert_markup(const std::string& file) const {
    SCOPED_TRACE(file);
    const std::string text = box.read(file);
    expect_no_controls(text);
    EXPECT_NE(text.find("evil"), std::string::npos);
    EXPECT_EQ(text.find("<script>x"), std::string::npos);
    EXPECT_EQ(text.find("<img"), std::string::npos);
  }

  /// It also gives back the name whole.
  static void expect_inert_json(const std::string& text) {
    expect_inert(text);
    EXPECT_THAT(nlohmann::json::parse(text).dump(), HasSubstr("@octocat ##[error]x"));
  }

  void expect_no_formula(const std::string& csv) const {
    expect_no_controls(csv);
    box.write("table.csv", csv);
    const std::string starts = box.sh(R"(python3 -c 'import csv
rows = csv.reader(open("table.csv", encoding="utf-8", newline=""), strict=True)
print("".join(cell[0] for row in rows for cell in row if "evil" in cell))')")
                                   .out;
    EXPECT_THAT(starts, HasSubstr("'"));
    EXPECT_EQ(starts.find_first_of("=+-@"), std::string::npos) << starts;
  }
};

TEST_F(HostileText, DoesNothingInAGateOrItsReports) {
  shown_by("calibrate s.toml", 0);
  shown_by("bless s.toml --reason \"$(cat name)\"", 0);
  measure(200);
  box.write("broken", "");
  EXPECT_THAT(shown_by("run s.toml --out part", 3), HasSubstr("\n::error file=s.toml,"));
  shown_by("merge part --out out", 3);
  shown_by("bless --from part", 3);

  expect_inert_json(box.read("out/report.json"));
  expect_inert_markdown(box.read("out/report.md"));
  expect_inert_markdown(box.read("summary.md"));
  expect_inert_markdown(shown_by("comment out/report.json --dry-run", 0));
  expect_inert_markup("out/report.html");
  expect_inert_markup("out/junit.xml");
  EXPECT_THAT(box.sh("xmllint --noout out/junit.xml"), Exits(0));
}

TEST_F(HostileText, DoesNothingInTablesDiffsOrExports) {
  box.sh("mkdir before && cp w/* b?.json before");
  measure(200);
  for (const auto& [file, sides] : {std::pair{"w/1.trace", "'before/*.trace' 'w/*'"},
                                    std::pair{"b1.json", "'before/b?.json' 'b?.json'"}}) {
    const std::string stats = fmt::format("stats {} --report all --format ", file);
    shown_by(stats + "table", 0);
    expect_no_formula(shown_by(stats + "csv", 0));
    expect_inert_json(shown_by(stats + "json", 0));
    const std::string diff = fmt::format("diff {} --format ", sides);
    shown_by(diff + "table", 1);
    expect_inert_markdown(shown_by(diff + "markdown", 1));
    expect_inert_json(shown_by(diff + "json", 1));
  }
  ASSERT_THAT(box.sh("perfgate export w/1.trace --format csv -o t.csv && "
                     "perfgate export w/1.trace --format chrome -o t.json"),
              Exits(0));
  expect_no_formula(box.read("t.csv"));
  expect_inert_json(box.read("t.json"));
}

TEST_F(HostileText, DoesNothingInErrorsOrProgress) {
  for (const char* arguments :
       {"", "run", "run s.toml --only", "stats", "stats w/1.trace --range=x",
        "stats w/1.trace --window=nvtx:x", "comment", "merge", "completion", "doctor --timeout",
        "profile --stats --"}) {
    const std::string_view start = arguments;
    shown_by(fmt::format("{}{}\"$(cat name)\"", start, start.ends_with('x') ? "" : " "), 2);
  }
  shown_by("profile --stats -o \"$(tr -d / < name)\" -- true \"$(cat name)\"", 0);
  box.write("name", valid_utf8(hostile_names().front()));
  shown_by("init -- true \"$(cat name)\"", 0);
}

}  // namespace
}  // namespace perfgate::test
