// The limits of docs/reference/limits.md, each through the function that opens a user's file.

#include <gmock/gmock.h>
#include <zlib.h>

#include <fstream>
#include <string>

#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/formats/shard_json.hpp"
#include "framework/formats/trace_file.hpp"
#include "framework/formats/zstd_stream.hpp"
#include "framework/importers/import.hpp"
#include "framework/suite/load.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/sqlite/database.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/measurements.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

constexpr std::size_t k_mebibyte = std::size_t{1} << 20U;

/// An error with a place, `cause` and a remedy.
auto refuses(const std::string& cause) {
  return testing::AllOf(testing::ContainsRegex("input(:[0-9]+)*: .* \\| ."),
                        testing::HasSubstr(cause));
}

class FileLimits : public testing::Test {
 protected:
  std::string import() const {
    return error_of([&] { import_file(path); });
  }

  std::string import(const std::string& contents) const {
    write_file(path, contents);
    return import();
  }

  std::string import(const TraceBuilder& builder) const {
    AtomicFile file(path);
    write_trace(file, builder.build());
    return import();
  }

  /// A trace whose frame holds `fields`.
  std::string import_fields(const std::string& fields) const {
    AtomicFile file(path);
    file.write(std::string(k_trace_magic) + '\2');
    ZstdWriter frame(file);
    for (const char byte : fields) {
      frame.put(byte);
    }
    frame.finish();
    file.commit();
    return import();
  }

  /// A Chrome trace with `mebibytes` of metadata that is all zeros.
  std::string import_gzipped(int mebibytes) const {
    gzFile file = ::gzopen(path.c_str(), "wb");
    ::gzputs(file, R"({"traceEvents": [{"cat": "cpu_op"}])");
    const std::string member = R"(, "note": ")" + std::string(k_mebibyte, '0') + '"';
    for (int i = 0; i < mebibytes; ++i) {
      ::gzputs(file, member.c_str());
    }
    ::gzputs(file, "}");
    ::gzclose(file);
    return import();
  }

  std::string import_database(const std::string& sql) const {
    std::filesystem::remove(path);
    sqlite::Database::draft(path).execute(sql);
    return import();
  }

  TemporaryFolder folder;
  Path path = folder.path() / "input";
};

std::string benchmarks_with(const std::string& context) {
  return R"({"benchmarks": [], "context": {"more": )" + context + "}}";
}

std::string nested(std::size_t depth) {
  return std::string(depth, '[') + std::string(depth, ']');
}

std::string baseline_error(const std::string& text) {
  return error_of([&] { parse_baseline(text, "input"); });
}

TEST_F(FileLimits, GzipMayPackTooWellOnlyWhileItIsSmall) {
  EXPECT_EQ(import_gzipped(2), "no error");
  EXPECT_THAT(import_gzipped(66), refuses("more than 200 times its size"));
}

TEST_F(FileLimits, ATraceIsRefusedByItsCountsBeforeItUnpacks) {
  const std::string billion = "\x80\x94\xEB\xDC\x03";
  // The GPU's name, the losses, the names and the kernels.
  for (const std::size_t fields_before : {1, 8, 14, 15}) {
    EXPECT_THAT(import_fields(std::string(fields_before, '\0') + billion),
                refuses("more than 1000 times its size"));
  }
}

TEST_F(FileLimits, WhatIsReadWholeHasAtMost512MiB) {
  write_file(path, benchmarks_with("1"));
  std::filesystem::resize_file(path, 512 * k_mebibyte + 1);
  EXPECT_THAT(import(), refuses("more than 512 MiB"));
  EXPECT_THAT(baseline_error(std::string(512 * k_mebibyte + 1, '0')), refuses("more than 512 MiB"));
}

/// What this process has read so far.
std::size_t bytes_read() {
  std::string label;
  std::size_t bytes = 0;
  std::ifstream("/proc/self/io") >> label >> bytes;
  return bytes;
}

TEST_F(FileLimits, AFileThatIsTooLargeIsRefusedUnread) {
  const std::string results =
      R"({"context": {}, "benchmarks": [)" + std::string(8 * k_mebibyte, ' ');
  for (const std::string& start : {results, std::string("==1== Profiling result:\n")}) {
    write_file(path, start);
    std::filesystem::resize_file(path, 512 * k_mebibyte + 1);
    const std::size_t before = bytes_read();
    EXPECT_THAT(import(), refuses("more than 512 MiB"));
    EXPECT_THAT(error_of([&] { read_file(path); }), refuses("more than 512 MiB"));
    EXPECT_LT(bytes_read() - before, 4 * k_mebibyte);
  }
}

TEST_F(FileLimits, GzipIsRefusedByTheSizeThatItDeclares) {
  gzFile file = ::gzopen(path.c_str(), "wb0");
  ::gzputs(file, (benchmarks_with("1") + std::string(2 * k_mebibyte, ' ')).c_str());
  ::gzclose(file);
  EXPECT_EQ(import(), "no error");
  std::string packed = read_file(path);
  packed.back() = '\x30';
  EXPECT_THAT(import(packed), refuses("unpacks to more than 512 MiB"));
}

TEST_F(FileLimits, AnLfsPointerIsCalledThatWhateverItStandsFor) {
  EXPECT_THAT(import("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
              refuses("Git LFS pointer"));
  EXPECT_THROW(read_file(path), LfsPointer);
  EXPECT_THROW(read_trace(path), LfsPointer);
  EXPECT_THROW(load_suite(path, {}), LfsPointer);
}

TEST_F(FileLimits, JsonIsNestedAtMost64Deep) {
  EXPECT_EQ(import(benchmarks_with(nested(62))), "no error");
  EXPECT_THAT(import(benchmarks_with(nested(63))), refuses("more than 64 levels"));
  EXPECT_THAT(baseline_error(nested(65)), refuses("more than 64 levels"));
  EXPECT_THAT(error_of([] { parse_measurements(nested(65), "input"); }),
              refuses("more than 64 levels"));
  EXPECT_THAT(error_of([] { parse_report(nested(65), "input"); }), refuses("more than 64 levels"));
  EXPECT_THAT(error_of([] { parse_shard(nested(65), "input"); }), refuses("more than 64 levels"));
}

TEST_F(FileLimits, AnObjectHasAtMost10000Keys) {
  std::string object = R"({"a": 0)";
  for (int keys = 1; keys < 10'000; ++keys) {
    object += R"(, "a": 0)";
  }
  EXPECT_EQ(import(benchmarks_with(object + "}")), "no error");
  EXPECT_THAT(import(benchmarks_with(object + R"(, "a": 0})")), refuses("more than 10,000 keys"));
}

TEST_F(FileLimits, JsonHasAtMost20MillionValues) {
  EXPECT_THAT(baseline_error("[" + std::string(20'000'000, ',')), refuses("20 million values"));
}

TEST_F(FileLimits, ANameHasAtMost1MiB) {
  const std::string longest(k_mebibyte, 'k');
  EXPECT_EQ(import(TraceBuilder{}.kernel(longest, 0ns, 1ns)), "no error");
  EXPECT_THAT(import(TraceBuilder{}.range(longest + "k", 0ns, 1ns)), refuses("longer than 1 MiB"));
  EXPECT_THAT(
      import(R"({"context": {}, "benchmarks": [{"skipped": true, "name": "k)" + longest + "\"}]}"),
      refuses("longer than 1 MiB"));
}

TEST_F(FileLimits, ARunLastsAtMostAYear) {
  EXPECT_EQ(import(TraceBuilder{}.kernel("k", 0ns, days(365))), "no error");
  EXPECT_THAT(import(TraceBuilder{}.kernel("k", 0ns, 1ns).range("r", days(366), days(366))),
              refuses("more than a year apart"));
}

TEST_F(FileLimits, TimesLeaveRoomToAddThem) {
  EXPECT_THAT(import(TraceBuilder{}.mark("m", Nanos::max())), refuses("an impossible value"));
  TraceBuilder builder;
  for (int i = 0; i < 147; ++i) {
    builder.kernel("k", 0ns, days(365));
  }
  EXPECT_THAT(import(builder), refuses("more than 146 years together"));
}

TEST_F(FileLimits, SizesLeaveRoomToAddThem) {
  constexpr std::int64_t size = std::int64_t{3} << 60U;
  EXPECT_EQ(import(TraceBuilder{}.memory(size, 0ns)), "no error");
  EXPECT_THAT(import(TraceBuilder{}.memory(-size, 0ns).memset(size, 0ns, 1ns)), refuses("4 EiB"));
  EXPECT_THAT(import(TraceBuilder{}.copy(CopyKind::h2d, 2 * size, 0ns, 1ns)), refuses("4 EiB"));
}

TEST_F(FileLimits, AFigureLeavesRoomToSquareIt) {
  Measurement run = steady({{"wall_time", 1e50}});
  EXPECT_EQ(baseline_error(format_baseline(run)), "no error");
  run = steady({{"wall_time", 1e308}});
  EXPECT_THAT(baseline_error(format_baseline(run)),
              refuses("'figures.workload[0].wall_time[0]' is not a measurement"));

  write_file(path,
             R"({"benchmarks": [{"name": "a", "real_time": 1, "cpu_time": 1, "least": 1e308}]})");
  EXPECT_THAT(import_file(path).benchmarks.at(0).values,
              testing::ElementsAre(testing::Key("cpu_time"), testing::Key("real_time")));
}

TEST_F(FileLimits, CountsOfRunsLeaveRoomToAddThem) {
  for (const auto count :
       {&Measurement::runs, &Measurement::light_runs, &Measurement::counter_runs}) {
    Measurement run;
    run.*count = 100'000'001;
    EXPECT_THAT(baseline_error(format_baseline(run)), refuses("above 100 million"));
  }
}

TEST_F(FileLimits, ADatabaseComputesNothingThatWeRead) {
  EXPECT_EQ(import_database("CREATE TABLE StringIds (id, value); CREATE TABLE notes (a, b AS (a))"),
            import_database("CREATE TABLE StringIds (id, value)"));
  EXPECT_THAT(import_database("CREATE TABLE StringIds (id, value AS (zeroblob(900000000)))"),
              refuses("table StringIds is computed"));
  EXPECT_THAT(import_database("CREATE VIRTUAL TABLE StringIds USING fts5(id, value)"),
              refuses("table StringIds is computed"));
}

}  // namespace
}  // namespace perfgate::test
