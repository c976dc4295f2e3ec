#include <gmock/gmock.h>

#include "framework/base/text.hpp"
#include "tests/framework/importers/chrome/files.hpp"
#include "tests/framework/importers/metrics.hpp"

namespace perfgate::test {
namespace {

using testing::HasSubstr;

std::string error_with(std::string_view from, std::string_view to) {
  return import_error(replace_all(seed("pytorch-invalid.txt"), from, to));
}

TEST(InvalidKinetoJson, IsReadWhereWhatWeUseIsSound) {
  const Trace trace = import_json(seed("pytorch-invalid.txt"));
  ASSERT_EQ(trace.spans.size(), 1);
  EXPECT_EQ(trace.names[trace.spans[0].name], R"(load "a", "b")");
  const Kernel& kernel = trace.kernels.at(0);
  EXPECT_EQ(kernel.time, (Interval{Nanos(6000), Nanos(8000)}));
  EXPECT_EQ(std::pair(kernel.device, kernel.stream), std::pair(1U, 20U));
  EXPECT_EQ(trace.shapes[kernel.shape].grid, (Dim3{2, 1, 1}));
}

TEST(InvalidKinetoJson, MayLieAcrossTwoReads) {
  const std::string file = seed("pytorch-invalid.txt");
  const Trace whole = import_json(file);
  for (std::size_t split = 1; split <= file.size(); split += 29) {
    const std::string padding(std::size_t{256} * 1024 - split, ' ');
    ASSERT_TRUE(import_json(padding + file) == whole) << split;
  }
}

TEST(InvalidKinetoJson, DamageToWhatWeUseIsRefusedWithItsLineAndCause) {
  EXPECT_THAT(
      error_with(R"("ts": 5,)", R"("ts": 1,005,)"),
      HasSubstr(
          "trace:17:13: the JSON is not valid: a number holds a comma, from the program's locale"));
  EXPECT_THAT(error_with(R"("stream": 20)", R"("stream": )"), HasSubstr("trace:18:"));
  EXPECT_THAT(import_error(
                  kineto_file(R"({"ph": "X", "cat": "kernel", "ts": 1, "dur": 1, "name": "a"b"})")),
              HasSubstr("a quote that was not escaped"));
}

TEST(InvalidKinetoJson, NoEventIsLostInTheRepairOfAnother) {
  EXPECT_THAT(error_with("\"External id\": 1}\n  },\n  {", "\"Ext"), HasSubstr("trace:11:"));
  const std::string file = seed("pytorch-invalid.txt");
  for (std::size_t size = 0; size < file.rfind('}'); size += 7) {
    EXPECT_NE(import_error(file.substr(0, size)), "no error") << size;
  }
}

}  // namespace
}  // namespace perfgate::test
