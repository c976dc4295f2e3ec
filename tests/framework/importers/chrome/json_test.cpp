#include <gmock/gmock.h>
#include <zlib.h>

#include <string>

#include "framework/base/encodings.hpp"
#include "framework/importers/common/decimal.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/framework/importers/chrome/files.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

bool is_claimed(const std::string& text) {
  const TemporaryFolder folder;
  const Path path = folder.path() / "file";
  write_file(path, text);
  return pytorch_importer().recognises({path, Input(path).read(std::size_t{256} * 1024)});
}

TEST(Decimals, AreExactBeyondWhatADoubleHolds) {
  EXPECT_EQ(parse_decimal("1682725898082228.123", 3), 1'682'725'898'082'228'123);
  EXPECT_EQ(parse_decimal("10.0", 3), 10'000);
  EXPECT_EQ(parse_decimal("-0.5", 3), -500);
  EXPECT_EQ(parse_decimal("1.5e+3", 3), 1'500'000);
  EXPECT_EQ(parse_decimal("25E-3", 3), 25);
  EXPECT_EQ(parse_decimal("3.1359999999999997", 3), 3136);
  EXPECT_EQ(parse_decimal("9e-9", 3), 0);
}

TEST(Decimals, OtherTextAndOverflowGiveNothing) {
  for (const char* text : {"", "-", "inf", "null", "1e", "1.2.3", "1x", "1e30", "1e99999"}) {
    EXPECT_EQ(parse_decimal(text), std::nullopt) << text;
  }
}

TEST(JsonStrings, EscapesBecomeUtf8AndStrayBackslashesStay) {
  EXPECT_EQ(without_json_escapes(R"(\"\\\/\n\u00f6\ud83d\ude00)"), "\"\\/\nö😀");
  EXPECT_EQ(without_json_escapes(R"(\ud83d \ude00)"), "\uFFFD \uFFFD");
  EXPECT_EQ(without_json_escapes(R"(C:\Users\users)"), R"(C:\Users\users)");
}

TEST(ChromeJson, KinetosDeparturesFromJsonAreAccepted) {
  const Trace trace = import_json(
      kineto_file(slice("kernel", "a\tb", R"("args": {"a": inf, "b": -nan, "c": N/A, "d": NaN})")));
  EXPECT_EQ(trace.names[trace.kernels.at(0).name], "a\tb");
}

TEST(ChromeJson, EveryTokenMayLieAcrossTwoReads) {
  const std::string file =
      kineto_file(slice("kernel", R"(a\"b)", R"("args" : {"x": null, "stream" : 123})"));
  const Trace whole = import_json(file);
  ASSERT_EQ(whole.kernels.at(0).stream, 123);
  for (std::size_t split = 1; split <= file.size(); ++split) {
    const std::string padding(std::size_t{256} * 1024 - split, ' ');
    ASSERT_TRUE(import_json(std::string(padding).append(file).append(padding)) == whole) << split;
  }
}

TEST(ChromeJson, AFileCutAnywhereIsRefused) {
  const std::string event = slice("kernel", R"(a\"b)", R"("args": {"grid": [1, 2], "x": true})");
  for (const std::string& file :
       {kineto_file(event, R"(, "baseTimeNanoseconds": 12)"), "[" + event + "]"}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_THAT(import_error(file.substr(0, size)), HasSubstr("cut short")) << size;
    }
  }
}

TEST(ChromeJson, DamageIsReportedWithItsPlace) {
  EXPECT_THAT(import_error("{\"traceEvents\": [\n{\"ph\" \"X\"}]}"),
              HasSubstr("trace:2:7: the JSON is damaged: expected ':' | copy or record"));
  EXPECT_THAT(import_error(kineto_file(slice("kernel", "a", R"("args": {"grid": [1 2]})"))),
              HasSubstr("damaged"));
  EXPECT_THAT(import_error(kineto_file(slice("kernel", std::string(3, '\0')))),
              HasSubstr("zero byte"));
  EXPECT_THAT(import_error(kineto_file(slice("kernel", "a")) + "{}"), HasSubstr("more text"));
  EXPECT_THAT(import_error(kineto_file("7")), HasSubstr("not a JSON object"));
}

TEST(ChromeJson, DepthAndTheSizeOfAValueAreBounded) {
  EXPECT_THAT(import_error("{\"a\":" + std::string(1'000'000, '[')), HasSubstr("too deeply"));
  const Trace trace = import_json(kineto_file(slice("kernel", std::string(1'000'000, 'k'))));
  EXPECT_EQ(trace.names[trace.kernels.at(0).name].size(), 1'000'000);
  EXPECT_THAT(import_error("{\"a\":\"" + std::string(std::size_t{17} << 20U, 'k')),
              HasSubstr("16 MiB"));
}

TEST(ChromeJson, GzipIsUnpackedAndCheckedToItsEnd) {
  const TemporaryFolder folder;
  const Path path = folder.path() / "trace";
  gzFile file = ::gzopen(path.c_str(), "wb");
  ::gzputs(file, kineto_file(slice("kernel", "a")).c_str());
  ::gzclose(file);
  const std::string packed = read_file(path);
  EXPECT_EQ(import_json(packed).kernels.size(), 1);
  EXPECT_THAT(import_error(packed.substr(0, packed.size() - 2)), HasSubstr("cut short"));
}

TEST(PyTorchRecognition, ClaimsTracesWhereverTheirEventsAre) {
  EXPECT_TRUE(is_claimed(kineto_file("")));
  EXPECT_TRUE(is_claimed("[" + slice("Kernel", "a")));
  EXPECT_TRUE(is_claimed(R"({"notes": ")" + std::string(600'000, 'x') + R"(", "traceEvents": [)"));
  EXPECT_TRUE(is_claimed(R"({"schemaVersion": 1, "deviceProperties": [{"id)"));
}

TEST(PyTorchRecognition, LeavesOtherFilesAlone) {
  for (const char* text : {R"({"context": {"traceEvents": 1}, "benchmarks": [{"x": NaN}]})",
                           R"({"context": {}, "benchmarks": [{"name": "a"},)",
                           R"({"meta": {}, "devices": [], "benchmarks": []})", "[]", "[1]", "",
                           "==1== NVPROF", "SQLite format 3"}) {
    EXPECT_FALSE(is_claimed(text)) << text;
  }
}

}  // namespace
}  // namespace perfgate::test
