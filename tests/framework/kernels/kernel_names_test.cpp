#include "framework/kernels/kernel_names.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace perfgate::test {
namespace {

/// A template whose mangled name is longer than the system's demangler accepts.
std::string long_kernel_name() {
  std::string name = "_ZN7cutlass13device_kernelINS_4gemm9UniversalI";
  for (int i = 0; i < 300; ++i) {
    name += "Li64E";
  }
  return name + "EEEEvv";
}

TEST(KernelNames, AreDemangledOnlyIfMangled) {
  EXPECT_EQ(demangle("_Z7add_onePKfPfi"), "add_one(float const*, float*, int)");
  EXPECT_EQ(demangle("__nv_static_25__0a1b2c3d_4_a_cu_9f8e7d6c__Z5scalePf"), "scale(float*)");
  for (const char* name : {"f", "i", "", "_Z", "_Z99short", "__nv_static_plain"}) {
    EXPECT_EQ(demangle(name), name);
  }
}

TEST(KernelNames, HaveABareAndAReadableForm) {
  struct Forms {
    const char* name;
    const char* bare;
    const char* readable;
  };
  const std::vector<Forms> cases{
      {"_Z7add_onePKfPfi", "add_one", "add_one"},
      {"_ZN12_GLOBAL__N_16reduceILi256EEEvPf", "reduce", "reduce<256>"},
      {"void v<float>(float*)", "v", "v<float>"},
      {"triton_poi_fused_relu_3", "triton_poi_fused_relu_3", "triton_poi_fused_relu_3"},
      {"loop fusion 12", "loop fusion 12", "loop fusion 12"},
      {"_ZN8__main__4axpyB2v1B4cw51Ef", "axpy", "axpy"},
      {"void cudnn::cnn::wgrad_engine<__half, 128, true>(int, __half const*)", "wgrad_engine",
       "wgrad_engine<__half, 128, true>"},
      {"void cutlass::Kernel<cutlass_75_sgemm_64x64_nt>(cutlass_75_sgemm_64x64_nt::Params)",
       "Kernel", "Kernel<cutlass_75_sgemm_64x64_nt>"},
      {"std::enable_if<!(false), void>::type internal::gemvx::kernel<int, float>(Params<float>)",
       "kernel", "kernel<int, float>"},
      {"void cub::ScanKernel<cub::ScanPolicy<int>::Policy900, int*>(int*)", "ScanKernel",
       "ScanKernel<ScanPolicy<int>::Policy900, int*>"},
      {"void at::native::unrolled_kernel<at::native::MulFunctor<float>, std::array<char*, 3ul> >"
       "(int, at::native::MulFunctor<float>)",
       "unrolled_kernel", "unrolled_kernel<MulFunctor<float>, array<char*, 3ul>>"},
      {"void at::native::map_kernel<4, at::native::(anonymous namespace)::gelu(at::Iterator&)::"
       "{lambda()#1}::operator()() const::{lambda(float)#2}>(int)",
       "map_kernel", "map_kernel<4, gelu>"},
      {"void at::native::<unnamed>::map_kernel<(int)4, at::native::<unnamed>::gelu(at::Iterator &)"
       "::[lambda() (instance 1)]::operator ()() const::[lambda(float) (instance 2)]>(int)",
       "map_kernel", "map_kernel<4, gelu>"}};
  for (const auto& [name, bare, readable] : cases) {
    EXPECT_EQ(bare_name(name), bare);
    EXPECT_EQ(readable_name(name), readable);
  }
}

TEST(KernelNames, MatchByTheirDemangledOrBareSpelling) {
  const char* name = "_ZN3ops6reduceILi256EEEvPf";
  for (const char* pattern : {"reduce", "red*", "*ops::reduce<256>*"}) {
    EXPECT_TRUE(kernel_matches(pattern, name)) << pattern;
  }
  for (const char* pattern : {"red", "ops", "float", "*Li256*"}) {
    EXPECT_FALSE(kernel_matches(pattern, name)) << pattern;
  }
}

TEST(KernelNames, StayUsableWhenTooLongToDemangle) {
  const std::string name = long_kernel_name();
  EXPECT_EQ(demangle(name), "cutlass::device_kernel<...>");
  EXPECT_EQ(readable_name(name), "device_kernel<...>");
  EXPECT_TRUE(kernel_matches("device_kernel", name));
  EXPECT_TRUE(kernel_matches("*gemm*", name));
  EXPECT_FALSE(kernel_matches("*conv*", name));
}

}  // namespace
}  // namespace perfgate::test
