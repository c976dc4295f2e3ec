#include "framework/base/text.hpp"
#include "tests/framework/importers/metrics.hpp"
#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;

Trace ncu(const std::string& text) {
  return import_text(ncu_log_importer(), text);
}

std::string ncu_error(const std::string& text) {
  return error_of([&] { ncu(text); });
}

/// A details page as old versions write it, with a row for each "ID|kernel|metric|unit|value".
std::string details(std::initializer_list<std::string_view> rows) {
  std::string text = R"("ID","Kernel Name","Metric Name","Metric Unit","Metric Value")";
  for (const std::string_view row : rows) {
    text += "\n\"" + replace_all(row, "|", "\",\"") + "\"";
  }
  return text;
}

TEST(NcuLog, TheDetailsPageGivesTimesAndCountersAndNothingOfATimeline) {
  const Trace trace = ncu(seed("ncu-details.csv"));
  EXPECT_EQ(losses_of(trace), "");
  const auto all = metrics_of(trace);
  EXPECT_THAT(all, IsSupersetOf({Pair("kernel_time", 1'545'120), Pair("kernel_count", 2),
                                 Pair("instructions", 1'235'567)}));
  for (const char* metric : {"wall_time", "gpu_busy_time", "memcpy_bytes", "achieved_occupancy"}) {
    EXPECT_THAT(all, Not(Contains(Key(metric))));
  }
  EXPECT_DOUBLE_EQ(all.at("sm__warps_active.avg.pct_of_peak_sustained_active"),
                   (50.25 * 45'120 + 1.75 * 1'500'000) / 1'545'120);
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::kernel, "blur"}),
              IsSupersetOf({Pair("kernel_time", 45'120.0), Pair("achieved_occupancy", 0.5025)}));
  EXPECT_EQ(trace.shapes[trace.tallies.kernels.at(0).shape],
            (LaunchShape{{64, 2, 1}, {128, 1, 1}, 24}));
}

TEST(NcuLog, TheRawPageIsScaledAndItsRatiosAreOfSums) {
  const Trace trace = ncu(seed("ncu-raw.csv"));
  EXPECT_EQ(trace.environment.gpu, "Example GPU");
  EXPECT_THAT(metrics_of(trace),
              IsSupersetOf({Pair("kernel_time", 80'000), Pair("kernel_count", 3),
                            Pair("dram_bytes", 4'001'536), Pair("gld_transactions", 40'000),
                            Pair("gld_transactions_per_request", 10)}));
}

TEST(NcuLog, RunsThatWereAppendedUnderTheSameNumbersAreRefused) {
  const std::string first = details({"0|k|Duration|us|10.00"}) + "\n";
  EXPECT_THAT(ncu_error(first + details({"0|k|Duration|us|30.00"})), HasSubstr("several runs"));
  EXPECT_EQ(metrics_of(ncu(first + details({"0|k|Duration|ns|10003"}))).at("kernel_time"), 10'000);
}

TEST(NcuLog, TimesThatRoundingMayHaveMovedAreRefused) {
  EXPECT_THAT(ncu_error(details({"0|k|Duration|ms|0.01"})), HasSubstr("--print-units base"));
  EXPECT_EQ(metrics_of(ncu(details({"0|k|Duration|ms|0.012345"}))).at("kernel_time"), 12'345);
}

TEST(NcuLog, SizesHaveNoFractionsWhateverTheDecimalMark) {
  const Trace trace = ncu(details({"0|k|Grid Size||131,072", "0|k|Waves Per SM||2,5"}));
  EXPECT_EQ(trace.counters.at(0).mean, 131'072);
  EXPECT_EQ(trace.counters.at(1).mean, 2.5);
}

TEST(NcuLog, ALabelMayHaveANoBreakSpace) {
  EXPECT_EQ(metrics_of(ncu(details({"0|k|Executed\u00A0Instructions|inst|7"}))).at("instructions"),
            7);
}

TEST(NcuLog, HeadingsMayBeInAnyCase) {
  EXPECT_EQ(
      metrics_of(ncu("id;kernel name;GPU__TIME_DURATION.SUM\n;;US\n0;k;2,5\n")).at("kernel_time"),
      2500);
}

TEST(NcuLog, UnitsOfEveryVersionComeToBaseUnits) {
  const auto all = metrics_of(ncu(
      details({"0|k|gpu__time_duration.sum|msecond|2", "0|k|a__b.sum|Kbyte|1.50",
               "0|k|a__b.sum.per_second|Gbyte/second|3", "0|k|a__c.avg.per_second|cycle/nsecond|2",
               "0|k|Clock (a__d.avg.per_second)|Ghz|2"})));
  EXPECT_THAT(all, IsSupersetOf({Pair("kernel_time", 2e6), Pair("a__b.sum", 1.5e3),
                                 Pair("a__b.sum.per_second", 3e9), Pair("a__c.avg.per_second", 2e9),
                                 Pair("a__d.avg.per_second", 2e9)}));
  EXPECT_THAT(ncu_error(details({"0|k|Duration|cycle|2"})),
              HasSubstr("file:2: the unit of a duration"));
}

TEST(NcuLog, NumbersFollowTheLocale) {
  EXPECT_THAT(metrics_of(ncu(details(
                  {"0|k|Duration|ns|45.120", "0|k|a__b.avg|cycle|1.440", "0|k|a__c.pct|%|7,50"}))),
              IsSupersetOf({Pair("kernel_time", 45'120.0), Pair("a__b.avg", 1440.0),
                            Pair("a__c.pct", 7.5)}));
  EXPECT_EQ(metrics_of(ncu(details({"0|k|Duration|us|45.120"}))).at("kernel_time"), 45'120);
}

TEST(NcuLog, AMetricThatSectionsRepeatCountsOnce) {
  EXPECT_THAT(
      metrics_of(ncu(details({"0|k|Duration|ns|5", "1|k|Duration|ns|7", "0|k|Duration|ns|5"}))),
      IsSupersetOf({Pair("kernel_time", 12), Pair("kernel_count", 2)}));
}

TEST(NcuLog, ARowOfASummaryStandsForItsInvocations) {
  const Trace trace =
      ncu("Kernel Name,Grid Size,Invocations,Metric Name,Metric Unit,Minimum,Maximum,Average\n"
          "k,1,4,Duration,us,1,5,2.5\nk,2,1,Duration,us,,,7\n");
  EXPECT_THAT(metrics_of(trace),
              IsSupersetOf({Pair("kernel_time", 17'000), Pair("kernel_count", 5)}));
  EXPECT_EQ(trace.counters.at(0).min, 1000);
  EXPECT_EQ(trace.counters.at(0).max, 7000);
}

TEST(NcuLog, WhatALaunchLacksIsUnmeasured) {
  const Trace trace =
      ncu(details({"0|k|a__b.sum||5", "0|k|a__c.sum||1", "1|k|a__b.sum||n/a", "1|k|a__c.sum||2"}));
  EXPECT_THAT(metrics_of(trace), ElementsAre(Pair("a__c.sum", 3)));
  EXPECT_THAT(losses_of(ncu(details({"0|k|Duration|ns|5", "0|k|a__c.sum||1", "1|k|a__c.sum||2"}))),
              HasSubstr("no duration for a launch of k"));
  EXPECT_THAT(losses_of(ncu(details({"0|k|Duration||n/a", "0|k|a__c.sum||1"}))),
              HasSubstr("no duration"));
  EXPECT_THAT(losses_of(ncu(details({"0|k|a__b.sum||5", "1|other|a__b.sum||nan"}))),
              HasSubstr("launch of other"));
}

TEST(NcuLog, OutputAroundTheTableIsPassedOver) {
  const std::string text = seed("ncu-details.csv");
  EXPECT_TRUE(ncu(text + "1,2,3\n\"GPU ID\",\"GPU Name\"\n\"0\",\"Example GPU\"\nsaid \"bye\n") ==
              ncu(text));
}

TEST(NcuLog, ErrorsAreLossesOrRefusals) {
  EXPECT_THAT(losses_of(ncu("==ERROR== The application returned an error code (1).\n" +
                            seed("ncu-raw.csv"))),
              HasSubstr("error code (1)"));
  EXPECT_THAT(ncu_error("==PROF== Connected\n==ERROR== ERR_NVGPUCTRPERM - no permission\n"),
              HasSubstr("CAP_SYS_ADMIN"));
  EXPECT_THAT(ncu_error("==PROF== Connected\n  Metric Name  Metric Unit Metric Value\n"),
              HasSubstr("ncu --csv"));
}

TEST(NcuLog, ARowCutAnywhereIsRefused) {
  const std::string text = seed("ncu-raw.csv");
  for (std::size_t size = text.rfind("\n\"2\"") + 3; size < text.size() - 1; ++size) {
    // Only the last field, a word, can be missing without a sign.
    if (!text.substr(0, size).ends_with(R"("32,000",)")) {
      EXPECT_THAT(ncu_error(text.substr(0, size)), HasSubstr("cut short")) << size;
    }
  }
}

}  // namespace
}  // namespace perfgate::test
