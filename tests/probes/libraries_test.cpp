#include "probes/cupti/libraries.hpp"

#include <gtest/gtest.h>

namespace perfgate::probe {
namespace {

TEST(CudaLibraries, AreKnownByAFileNameWithAFullVersion) {
  const auto in = [](const std::string& file) {
    return cuda_library_in("7f00-7f10 r-xp 00000000 08:01 42   " + file + "\n");
  };
  EXPECT_EQ(in("/usr/local/cuda/lib64/libcublas.so.12.4.5.8"), "libcublas=12.4.5.8");
  EXPECT_EQ(in("/opt/my libs/libnccl.so.2.21.5 (deleted)"), "libnccl=2.21.5");
  for (const char* other : {"/lib/libcudnn.so.9", "/lib/libz.so.1.3", "/lib/libcublas", "[heap]"}) {
    EXPECT_EQ(in(other), "") << other;
  }
}

}  // namespace
}  // namespace perfgate::probe
