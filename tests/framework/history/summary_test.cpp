#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/formats/summary_file.hpp"
#include "framework/history/record.hpp"
#include "tests/support/files.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate::history {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

RunSummary example_summary() {
  const Budget limited{.metric = "kernel_time",
                       .scope = {Scope::Kind::kernel, "a\tb\\n\nc"},
                       .max = 2e6,
                       .max_increase = Allowance{0.03},
                       .max_decrease = Allowance{500, false},
                       .each = true};
  return {std::string(40, 'a'),
          {{"train",
            "mnist \u00b5",
            "h100",
            {"2026-01-31T12:00:00.000Z", "m", "b", 200, true},
            {{limited, 2500000.5, 12.5, true},
             {{.metric = "h2d_bytes", .gate = false}, 123456789012345, 0}}}}};
}

RunSummary reread(const std::string& text) {
  return parse_summary(text, checksum_of(text), "r.tsv");
}

TEST(Summary, OfTheFirstVersionStaysReadable) {
  EXPECT_EQ(reread(read_file(test::source_file("tests/fixtures/formats/summary-1.tsv"))),
            example_summary());
  EXPECT_EQ(reread(format_summary(example_summary())), example_summary());
}

TEST(Summary, MayGainFieldsAndKindsOfLine) {
  EXPECT_EQ(
      reread(format_summary(example_summary()) + "weather\tfine\nfigure\tx\tplanet:a\t1\t0\n"),
      example_summary());
  EXPECT_EQ(reread("perfgate-history\t1\tmore\ncommit\tabc\tmore\n").commit, "abc");
}

TEST(Summary, IsRefusedWithAnyByteChangedOrAnyEndCut) {
  const std::string text = format_summary(example_summary());
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string changed = text;
    changed[at] ^= 1;
    EXPECT_THROW(parse_summary(changed, checksum_of(text), "r.tsv"), Error);
    EXPECT_THROW(parse_summary(text.substr(0, at), checksum_of(text), "r.tsv"), Error);
  }
}

TEST(Summary, IsRefusedWithALaterVersionOrAFigureThatIsNone) {
  EXPECT_THROW(reread("perfgate-history\t2\n"), NewerFormat);
  for (const std::string value : {"nan", "inf", "1e51", "", "1x"}) {
    EXPECT_THAT(
        [&] { reread("perfgate-history\t1\nworkload\ts\tw\nfigure\tm\t\t" + value + "\t0\n"); },
        ThrowsMessage<Error>(HasSubstr("r.tsv: this record is damaged")));
  }
}

TEST(Summary, HasTheChecksAndMainFiguresFromLightRunsWhereThereAreAny) {
  Measurement run =
      test::steady({{"wall_time", 110}, {"kernel_time", 50}, {"memcpy_time", 7}, {"sync_time", 9}});
  test::series_in(run, "wall_time").light = {100, 100};
  const WorkloadReport report{.checks = {{{.metric = "memcpy_time", .max = 5}}}};
  std::map<std::string, std::tuple<double, bool, bool>> found;
  for (const FigureSummary& figure : summarise(run, &report).figures) {
    found[figure.budget.metric] = {figure.value, figure.budget.gate, figure.over_budget};
  }
  EXPECT_EQ(found, (decltype(found){{"memcpy_time", {7, true, true}},
                                    {"kernel_time", {50, false, false}},
                                    {"wall_time", {100, false, false}}}));
}

TEST(RecordName, IsOnlyThatOfASummaryInItsPlace) {
  const RecordName name{std::string(40, 'a'), "0123abcd"};
  EXPECT_EQ(RecordName::of(name.summary_path()), name);
  for (const std::string& path :
       {name.measurement_path(0), name.summary_path() + "~",
        "figures/bb/" + name.commit + "-0123abcd.tsv", std::string("figures/aa/")}) {
    EXPECT_EQ(RecordName::of(path), std::nullopt) << path;
  }
}

}  // namespace
}  // namespace perfgate::history
