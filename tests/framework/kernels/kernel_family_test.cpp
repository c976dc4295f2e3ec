#include "framework/kernels/kernel_family.hpp"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "framework/kernels/kernel_names.hpp"

namespace perfgate::test {
namespace {

using NamePairs = std::vector<std::pair<std::string, std::string>>;

std::string xmma(const std::string& kind, const std::string& tiles) {
  return "sm90_xmma_" + kind + "_f32_nhwckrsc_nhwc_" + tiles + "_kernel__5x_cudnn";
}

std::string in_cutlass(const std::string& name) {
  return "void cutlass::Kernel2<cutlass_80_" + name + ">(cutlass_80_" + name + "::Params)";
}

std::string beyond_demangling(const std::string& hash, char type) {
  return "_ZN16_GLOBAL__N__" + hash + "1kI" + std::string(2000, type) + "EEvv";
}

TEST(KernelFamily, IgnoresWhatABuildChanges) {
  for (const auto& [a, b] : NamePairs{
           {"triton_poi_fused_add_3", "triton_poi_fused_add_14"},
           {"triton_red_fused_sum_3_0d1d2de", "triton_red_fused_sum_4_0d1d2"},
           {"loop_add_fusion", "loop_add_fusion_12"},
           {"fusion.7", "fusion_9__1"},
           {"copy.7", "copy.8"},
           {"gemm_fusion_dot_2_0", "gemm_fusion_dot_11_0"},
           {"_Z1kIZ4mainEUlfE_EvT_", "_Z1kIZ4mainEUlfE0_EvT_"},
           {"k<f()::[lambda(int) (instance 1)]>()", "k<f()::[lambda(int) (instance 2)]>()"},
           {"k<__nv_dl_wrapper_t<__nv_dl_tag<void (*)(), &f<2>, 1u>, int> >()",
            "k<__nv_dl_wrapper_t<__nv_dl_tag<void (*)(), &f<2>, 3u>, int> >()"},
           {"_ZN16_GLOBAL__N__aaaa1kEv", "__nv_static_5__bbbb__ZN16_GLOBAL__N__cccc1kEv"},
           {"_INTERNAL_0a1b_4_a_cu_77::k()", "_INTERNAL_9f8e_4_a_cu_12::k()"},
           {beyond_demangling("aaaa", 'f'), beyond_demangling("bbbb", 'f')},
       }) {
    EXPECT_EQ(kernel_family(a), kernel_family(b));
  }
}

TEST(KernelFamily, IgnoresTiles) {
  for (const auto& [a, b] : NamePairs{
           {"ampere_sgemm_128x64_nn", "ampere_sgemm_32x32_sliced1x4_nn"},
           {"nvjet_tst_128x256_64x4_2x1_v_bz_coopA_TNN", "nvjet_tst_64x8_64x16_1x1_h_bz_TNT"},
           {xmma("fprop_tf32f32", "tilesize64x64x32_warpgroupsize1x1x1_segment_k_on"),
            xmma("fprop_tf32f32", "tilesize128x256x32_warpgroupsize2x1x1_segment_k_off")},
           {in_cutlass("simt_sgemm_64x64_8x5_nn"), in_cutlass("simt_sgemm_128x32_8x4_nn")},
           {"cutlass3x_sm90_tensorop_s64x64x16gemm_f16_64x64x64_1x1x1_0_tnn_pingpong",
            "cutlass3x_sm90_tensorop_s64x256x16gemm_f16_128x256x64_2x1x1_0_tnn_cooperative"},
           {"void cudnn::wgrad_alg0_engine<float, 128, 5>()",
            "void cudnn::wgrad_alg0_engine<float, 512, 6>()"},
       }) {
    EXPECT_EQ(kernel_family(a), kernel_family(b));
  }
}

TEST(KernelFamily, KeepsOperationTypeAndMath) {
  const std::string tile = "tilesize64x64x8";
  for (const auto& [a, b] : NamePairs{
           {"triton_poi_fused_add_3", "triton_poi_fused_mul_3"},
           {"triton_poi_fused_log2_3", "triton_poi_fused_log10_3"},
           {"pass_1", "pass_2"},
           {"blur_3x3", "blur_5x5"},
           {"void k<128>()", "void k<256>()"},
           {"_Z1kIZ4mainEUlfE_EvT_", "_Z1kIZ4mainEUldE_EvT_"},
           {beyond_demangling("aaaa", 'f'), beyond_demangling("aaaa", 'd')},
           {"ampere_sgemm_128x64_nn", "ampere_dgemm_128x64_nn"},
           {"ampere_sgemm_128x64_nn", "ampere_sgemm_128x64_tn"},
           {"nvjet_tst_64x8_64x16_1x1_h_bz_TNT", "nvjet_hsh_64x8_64x16_1x1_h_bz_TNT"},
           {xmma("fprop_tf32f32", tile), xmma("fprop_f32f32", tile)},
           {xmma("fprop_tf32f32", tile), xmma("dgrad_tf32f32", tile)},
           {xmma("fprop", tile + "_tensor16x8x8"), xmma("fprop", tile + "_ffma")},
           {in_cutlass("simt_sgemm_64x64_8x5_nn"), in_cutlass("tensorop_s1688gemm_64x64_8x5_nn")},
           {"void cudnn::nchwToNhwcKernel<float, (cudnnKernelDataType_t)0>()",
            "void cudnn::nchwToNhwcKernel<float, (cudnnKernelDataType_t)2>()"},
       }) {
    EXPECT_NE(kernel_family(a), kernel_family(b));
  }
}

std::string sm100(const std::string& type, const std::string& tile, const std::string& schedule) {
  return "cutlass3x_sm100_tensorop_gemm_" + type + "_f32_" + tile + "_0_tnn_align8_" + schedule;
}

std::string experts(const std::string& type, const std::string& tiles, const std::string& last) {
  return "bmm_" + type + "_Fp32_" + tiles + "_bN_" + last + "_dynB_sm100f";
}

std::string deep_gemm(const std::string& tiles, const std::string& type) {
  return "void deep_gemm::sm100_fp8_gemm_1d1d_impl<" + tiles + ", (deep_gemm::GemmType)" + type +
         ">(int*)";
}

std::string fmha(const std::string& head, const std::string& schedule) {
  return "fmhaSm100fKernel_QkvBfloat16OBfloat16" + head + "PagedKvCausalP64" + schedule;
}

TEST(KernelFamily, IgnoresBlackwellsTilesAndSchedules) {
  const std::string dsl = "kernel_cutlass_kernel_DenseGemmKernel_object_at__TiledMMA_ThrLayoutVMNK";
  for (const auto& [a, b] : NamePairs{
           {sm100("bf16", "128x128x64_1x1x1", "1sm"), sm100("bf16", "256x128x64_2x1x1", "2sm")},
           {sm100("bf16", "64x64x64_0x0x1", "1sm"),
            sm100("bf16", "256x64x64_2x1x1", "stream_k_2sm_epi_tma")},
           {"nvjet_sm100_tst_64x8_64x16_4x1_v_bz_TNT",
            "nvjet_sm100_tst_256x128_64x5_2x2_2cta_h_bz_TNN"},
           {experts("E2m1", "t128x8x128u2_s6_et64x8_m64x8x32_cga1x1x1_16dp256b_TN_schedS", "clmp"),
            experts("E2m1", "t128x32x256_s4_et128x32_m256x32x32_c2x1x1_TN_schPd2x1x2x3", "clmp")},
           {deep_gemm("16u, 128u, 12u, true", "0"), deep_gemm("240u, 128u, 6u, false", "0")},
           {fmha("H128", "MultiCtasKvCgaVarSeqQ8Kv128StaticSwapsAbForGen"),
            fmha("H128", "VarSeqQ16Kv128PersistentSwapsAbForGen")},
           {"_matmul_ogs_NNT_bf16xbf16xmxfp4_16x256x128x1",
            "_p_matmul_ogs_NNT_bf16xbf16xmxfp4_128x256x128x1"},
           {dsl + "11110000_0", dsl + "21111000_0"},
           {"void cutlass::device_kernel<TmaWarpSpecialized1Sm, SM100_MMA_F16BF16_SS<128>, "
            "SM90_TMA_LOAD>()",
            "void cutlass::device_kernel<TmaWarpSpecialized2Sm, SM100_MMA_F16BF16_2x1SM_SS<256>, "
            "SM100_TMA_2SM_LOAD_MULTICAST>()"},
           {"cudnn_generated_sdpa_sm100_flash_fprop_f16_knob_1_128x128x128_cga1x1x1_kernel0_0",
            "cudnn_generated_sdpa_sm100_flash_fprop_f16_knob_7_64x128x128_cga2x1x1_kernel0_0"},
       }) {
    EXPECT_EQ(kernel_family(a), kernel_family(b));
  }
}

TEST(KernelFamily, KeepsBlackwellsTypesAndOperations) {
  const std::string tiles = "t128x8x128_s6_TN";
  const std::string decode = "VarSeqQ8Kv128StaticSwapsAbForGen";
  for (const auto& [a, b] : NamePairs{
           {sm100("bf16", "128x128x64", "1sm"), sm100("f16", "128x128x64", "1sm")},
           {sm100("e2m1", "128x128x64", "vs16_1sm"), sm100("e2m1", "128x128x64", "vs32_1sm")},
           {experts("E2m1", tiles, "clmp"), experts("E4m3", tiles, "clmp")},
           {experts("E2m1", tiles, "clmp"), experts("E2m1", tiles, "swiGlu")},
           {deep_gemm("16u", "0"), deep_gemm("16u", "1")},
           {fmha("H128", decode), fmha("H64", decode)},
           {fmha("H128", decode), fmha("H128", "VarSeqQ128Kv128PersistentContext")},
           {"_matmul_ogs_NNT_bf16xbf16xmxfp4_16x256", "_matmul_ogs_NNT_bf16xbf16xbf16_16x256"},
           {"bmm_pass_1", "bmm_pass_2"},
           {"copy_1sm", "copy_2sm"},
       }) {
    EXPECT_NE(kernel_family(a), kernel_family(b));
  }
}

TEST(KernelGlob, WithACounterMatchesAnyCounter) {
  EXPECT_TRUE(kernel_matches("triton_poi_fused_add_3", "triton_poi_fused_add_14"));
  EXPECT_TRUE(kernel_matches("*fused_add_3*", "triton_poi_fused_add_4"));
  EXPECT_TRUE(kernel_matches("fusion.7", "fusion"));
  EXPECT_TRUE(kernel_matches("*lambda(float)#1*", "_Z1kIZ4mainEUlfE0_EvT_"));
  EXPECT_FALSE(kernel_matches("triton_poi_fused_add_3", "triton_poi_fused_add_mul_3"));
  EXPECT_FALSE(kernel_matches("fusion.7", "loop_add_fusion.7"));
  EXPECT_FALSE(kernel_matches("triton_*_3", "triton_poi_fused_add_4"));
  EXPECT_FALSE(kernel_matches("pass_1", "pass_2"));
  EXPECT_FALSE(kernel_matches("_1", "pass_2"));
}

}  // namespace
}  // namespace perfgate::test
