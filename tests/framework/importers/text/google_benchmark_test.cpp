#include "framework/base/text.hpp"
#include "tests/framework/importers/metrics.hpp"
#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

std::vector<BenchmarkResult> results_of_rows(const std::string& rows) {
  return import_text(google_benchmark_importer(),
                     R"({"context": {"num_cpus": 4}, "benchmarks": [)" + rows + "]}")
      .benchmarks;
}

std::string row(const std::string& name, double time, const std::string& more = "") {
  return R"({"name": ")" + name + R"(", "iterations": 3, "cpu_time": 1, "real_time": )" +
         std::to_string(time) + more + "}";
}

std::string aggregate_row(const std::string& kind, double time) {
  return row("a_" + kind, time,
             R"(, "run_name": "a", "run_type": "aggregate", "aggregate_name": ")" + kind + "\"");
}

TEST(GoogleBenchmark, TakesTheMedianOfRepetitionsInNanoseconds) {
  const std::string more =
      R"(, "run_type": "iteration", "time_unit": "us", "repetitions": 0, "hits": -2)";
  const auto results =
      results_of_rows(row("a", 9, more) + "," + row("b", 1) + "," + row("a", 1, more) + "," +
                      row("a", 2, more) + "," + aggregate_row("cv", 0.5));
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].repetitions, 3U);
  EXPECT_THAT(results[0].values,
              ElementsAre(Pair("cpu_time", 1000), Pair("hits", -2), Pair("real_time", 2000)));
}

TEST(GoogleBenchmark, KeepsBenchmarksOfOneNameApart) {
  const auto results = results_of_rows(row("a", 1, R"(, "family_index": 0)") + "," +
                                       row("a", 9, R"(, "family_index": 1)"));
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[1].name, "a #2");
  EXPECT_EQ(results[1].values.at("real_time"), 9);
}

TEST(GoogleBenchmark, ReadsACountThatAScriptRewroteWithAPoint) {
  const auto rewritten = [](const char* count) {
    return results_of_rows(replace_all(aggregate_row("median", 1), ": 3,", count));
  };
  EXPECT_EQ(rewritten(": 3.0,").at(0).repetitions, 3U);
  EXPECT_THAT(error_of([&] { rewritten(": 3.5,"); }), HasSubstr("is not a count"));
}

TEST(GoogleBenchmark, TellsMachinesApartWithoutNamingThem) {
  const auto machine_of = [](const std::string& context) {
    return import_text(google_benchmark_importer(),
                       R"({"context": {)" + context + R"(}, "benchmarks": [)" + row("a", 1) + "]}")
        .environment.machine;
  };
  EXPECT_EQ(machine_of(R"("host_name": "ci-7")"), machine_fingerprint("ci-7"));
  EXPECT_EQ(machine_of(R"("host_name": "")"), "");
  EXPECT_EQ(machine_of(""), "");
}

TEST(GoogleBenchmark, TellsOldAggregatesFromNamesThatEndLikeThem) {
  const auto results =
      results_of_rows(row("a", 4) + "," + row("a", 6) + "," + row("a_mean", 5) + "," +
                      row("a_stddev", 1) + "," + row("running_mean", 7) +
                      R"(, {"name": "f_BigO", "big_o": "N"}, {"name": "f_RMS", "rms": 0.1})");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].repetitions, 2U);
  EXPECT_EQ(results[1].name, "running_mean");
}

TEST(GoogleBenchmark, UsesTheStoredMedianWhereThereAreOnlyAggregates) {
  const auto results = results_of_rows(aggregate_row("mean", 9) + "," + aggregate_row("median", 8));
  EXPECT_EQ(results.at(0).values.at("real_time"), 8);
  EXPECT_EQ(results.at(0).repetitions, 3U);
}

TEST(GoogleBenchmark, GivesFailedAndSkippedRowsNoTime) {
  const std::string failed = R"(, "error_occurred": true, "error_message": "no input")";
  const auto results =
      results_of_rows(row("a", 0, failed) + "," + row("b", 0, R"(, "skipped": true)") + "," +
                      row("c", 0, failed) + "," + row("c", 5));
  EXPECT_EQ(results.at(0), (BenchmarkResult{"a", BenchmarkResult::State::failed, "no input"}));
  EXPECT_EQ(results.at(1), (BenchmarkResult{"b", BenchmarkResult::State::skipped}));
  EXPECT_EQ(results.at(2).message, "1 repetition failed: no input");
  EXPECT_EQ(results.at(2).values.at("real_time"), 5);
}

TEST(GoogleBenchmark, LeavesOutCountersThatAreNotFinite) {
  const auto results = results_of_rows(
      row(R"(NaN \"inf\")", 1, R"(, "a": NaN, "b":-nan, "c": -Infinity, "d": inf)"));
  EXPECT_EQ(results.at(0).name, "NaN \"inf\"");
  EXPECT_EQ(results.at(0).values.size(), 2U);
}

TEST(GoogleBenchmark, RefusesDamage) {
  const auto error_for = [](const std::string& rows) {
    return error_of([&] { results_of_rows(rows); });
  };
  EXPECT_THAT(error_for(row("a", 1, R"(, "time_unit": "min")")),
              HasSubstr("is not ns, us, ms or s"));
  EXPECT_THAT(error_for(R"({"name": "a", "cpu_time": 1, "real_time": NaN})"),
              HasSubstr("'benchmarks[0].real_time' is missing"));
  EXPECT_THAT(error_of([] {
                import_text(google_benchmark_importer(),
                            R"({"context": {}, "benchmarks": [)" + row("a", 1));
              }),
              HasSubstr("this Google Benchmark file is damaged: it is cut short"));
}

TEST(GoogleBenchmark, ReadsStandardOutputWithTheProgramsLinesAndLocale) {
  const Trace trace = import_text(google_benchmark_importer(), seed("google-benchmark-output.txt"));
  EXPECT_EQ(trace.environment.cpu_count, 8);
  ASSERT_EQ(trace.benchmarks.size(), 2);
  EXPECT_EQ(trace.benchmarks[0].name, R"(lookup/"small")");
  EXPECT_THAT(trace.benchmarks[0].values,
              ElementsAre(Pair("cpu_time", 280.25), Pair("real_time", 281.5)));
  EXPECT_EQ(trace.benchmarks[1].values.at("real_time"), 1.5e6);
}

TEST(GoogleBenchmark, OutputThatLacksAnyPartOfAResultIsRefused) {
  const std::string text = seed("google-benchmark-output.txt");
  const auto error_in = [](const std::string& file) {
    return error_of([&] { import_text(google_benchmark_importer(), file); });
  };
  for (std::size_t size = text.find("warming"); size < text.rfind('}'); size += 3) {
    EXPECT_THAT(error_in(text.substr(0, size)), HasSubstr("--benchmark_out")) << size;
  }
  EXPECT_THAT(error_in(replace_all(text, R"("name": "lookup/large",)", "")), HasSubstr("damaged"));
  EXPECT_THAT(error_in(text + text), HasSubstr("damaged"));
}

TEST_F(TextCorpus, GoogleBenchmarkFilesGiveTheirMedians) {
  for (const char* name : {"gbench/bencode-errors.json", "gbench/scope-um-coherence-2018.json"}) {
    const Trace trace = import(google_benchmark_importer(), name);
    ASSERT_EQ(trace.benchmarks.size(), expected[name]["benchmark_count"]);
    for (std::size_t i = 0; i < trace.benchmarks.size(); ++i) {
      const BenchmarkResult& result = trace.benchmarks[i];
      const nlohmann::json& figures = expected[name]["benchmarks"][i];
      EXPECT_EQ(result.name, figures["name"].get<std::string>());
      EXPECT_EQ(result.repetitions, figures["repetitions"]);
      if (figures["median_real_time_ns"].is_null()) {
        EXPECT_THAT(result.values, IsEmpty());
      } else {
        EXPECT_DOUBLE_EQ(result.values.at("real_time"), figures["median_real_time_ns"]);
      }
    }
  }
  EXPECT_THAT(error_of([] {
                import(google_benchmark_importer(), "gbench/learned-hashing-nan-truncated.json");
              }),
              HasSubstr("cut short"));
}

}  // namespace
}  // namespace perfgate::test
