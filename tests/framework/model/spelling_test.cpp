#include <gmock/gmock.h>

#include <string>

#include "framework/model/budget.hpp"
#include "framework/model/environment.hpp"
#include "framework/model/window.hpp"
#include "tests/support/errors.hpp"

namespace perfgate::test {
namespace {

TEST(Spelling, OfScopesIsReadBack) {
  for (const char* text : {"", "kernel:at::native::*", "range:forward", "benchmark:BM_copy/8"}) {
    EXPECT_EQ(to_string(parse_scope(text).value()), text);
  }
  EXPECT_EQ(parse_scope("kernel:a::b"), (Scope{Scope::Kind::kernel, "a::b"}));
  for (const char* text : {"kernel", ":gemm", "kernels:gemm"}) {
    EXPECT_FALSE(parse_scope(text)) << text;
  }
}

TEST(Spelling, OfWindowsIsReadBack) {
  for (const char* text : {"all", "profiler", "nvtx:step:*"}) {
    EXPECT_EQ(to_string(parse_window(text)), text);
  }
  EXPECT_EQ(parse_window(" NVTX: Measure "), (Window{Window::Kind::nvtx, "Measure"}));
  for (const std::string text : {"", "measure", "nvtx", "nvtx: ", "all:x"}) {
    EXPECT_THAT(error_of([&] { parse_window(text); }),
                testing::StartsWith("unknown window '" + text + "' | a window is"));
  }
}

TEST(Spelling, OfPlacesAndVersions) {
  EXPECT_EQ(to_string(Place{"a.toml", 14, 1}), "a.toml:14:1");
  EXPECT_EQ(to_string(Place{"a.toml"}), "a.toml");
  EXPECT_EQ(cuda_version_text(12080), "12.8");
}

}  // namespace
}  // namespace perfgate::test
