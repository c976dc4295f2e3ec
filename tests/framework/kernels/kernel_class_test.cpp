#include "framework/kernels/kernel_class.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

namespace perfgate::test {
namespace {

void expect_class(KernelClass expected, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    EXPECT_EQ(k_kernel_class_names.of(classify_kernel(name)), k_kernel_class_names.of(expected))
        << name;
  }
}

void expect_library(std::string_view expected, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto library = library_of(name);
    EXPECT_EQ(library ? fmt::format("{} {}", library->name, library->family) : "none", expected)
        << name;
  }
}

TEST(KernelClass, KnowsMatrixProducts) {
  expect_class(KernelClass::matrix_product,
               {"nvjet_hsh_256x128_64x4_1x2_h_bz_coopA_NNT",
                "sm80_xmma_gemm_f16f16_f16f32_f32_nt_n_tilesize96x64x32",
                "void cublasLt::splitKreduce_kernel<32, 16, int, __half>(int)",
                "std::enable_if<true, void>::type internal::gemvx::kernel<int, double>(int)",
                "void cutlass::Kernel2<cutlass_75_tensorop_f16_s1688gemm_f16_64x64_nn_align8>(int)",
                "triton_tem_fused_addmm_relu_4", "gemm_fusion_dot_12"});
}

TEST(KernelClass, TellsConvolutionAndAttentionFromTheProductsInThem) {
  expect_class(
      KernelClass::convolution,
      {"sm86_xmma_dgrad_implicit_gemm_indexed_f16f16_f16f32",
       "turing_scudnn_256x64_relu_small_nn_v1",
       "void cutlass__5x_cudnn::Kernel<cutlass_tensorop_s1688wgrad_optimized_tf32_64x64>(int)",
       "void implicit_convolve_sgemm<__half, 256>(int)",
       "void at::native::conv_depthwise2d_forward_kernel<3>(int)",
       "triton_tem_fused_convolution_2"});
  expect_class(
      KernelClass::attention,
      {"void flash_bwd_convert_dq_kernel<Traits<32>>(Params)",
       "fmha_cutlassF_f16_aligned_64x64_rf_sm80(Params)",
       "void cutlass::device_kernel<flash::FlashAttnFwdSm90<cutlass::gemm::Shape>>(Params)",
       "cudnn_generated_fort_native_sdpa_sm90_flash_fprop_wgmma_f16_knob_7",
       "triton_tem_fused_flex_attention_0"});
}

TEST(KernelClass, KnowsTheStagesOfAMixtureOfExperts) {
  expect_class(
      KernelClass::communication,
      {"void deep_ep::intranode::dispatch<4, 768>(int4*)",
       "void internode_ll::combine<0, 7168>(void*)", "_ZN7deep_ep9internode15notify_dispatchEv",
       "void deep_ep::elastic::barrier_impl<8>()",
       "void tensorrt_llm::kernels::moe_comm::moeA2ADispatchKernel<2>(int)"});
  expect_class(KernelClass::matrix_product, {"fused_moe_kernel", "fused_moe_kernel_gptq_awq",
                                             "bmm_Bfloat16_E2m1E2m1_Fp32_t128x32x256_swiGlu_sm100f",
                                             "void marlin_moe_wna16::Marlin<__half, 256>(int)",
                                             "_matmul_ogs_NNT_bf16xbf16xmxfp4_16x256x128x1_swiglu",
                                             "void deep_gemm::fp8_wgrad_gemm_kernel<128u>(int)",
                                             "void deep_gemm::sm100_fp8_fp4_mega_moe_impl<8u>()"});
  expect_class(KernelClass::reduction,
               {"void vllm::moe::topkGatingSoftmax<8>(float*)",
                "void vllm::moe::moe_sum_kernel<float, 2>(float*)",
                "void moe::dev::finalize::finalizeKernelVecLoad<int>(int)"});
  expect_class(KernelClass::conversion, {"void per_token_group_quant_8bit_kernel<float>(float*)",
                                         "void expandInputRowsKernel<float>(int)"});
  expect_class(KernelClass::elementwise,
               {"void moe::dev::activation::activationDeepSeekKernel<int>(int)"});
  expect_class(KernelClass::attention, {"fmhaSm100fKernel_QkvE4m3OBfloat16H128",
                                        "void deep_gemm::sm100_fp8_paged_mqa_logits<1u>()"});
  expect_class(KernelClass::other, {"void deep_ep::layout::get_dispatch_layout<256>(long const*)",
                                    "void render::dispatch(int)",
                                    "void vllm::moe::moe_align_block_size_kernel<int>(int*)"});
}

TEST(KernelClass, GoesByWhatACompilerMadeRatherThanTheOperatorsFused) {
  expect_class(KernelClass::elementwise,
               {"triton_poi_fused_convolution_relu_1", "triton_poi_fused_clone_mul_3",
                "loop_add_fusion_2", "wrapped_multiply"});
  expect_class(KernelClass::reduction, {"triton_red_fused_addmm_sum_0",
                                        "triton_per_fused__softmax_7", "input_reduce_fusion_1"});
  expect_class(KernelClass::conversion,
               {"triton_poi_fused__to_copy_11", "loop_convert_fusion", "input_transpose_fusion_3"});
}

TEST(KernelClass, LooksAtTheFunctorOfAGenericKernel) {
  expect_class(
      KernelClass::elementwise,
      {"void at::native::vectorized_elementwise_kernel<4, at::native::ReduceAdd>(int)",
       "void at::native::multi_tensor_apply_kernel<Metadata<4>, FusedAdamMathFunctor<float>>(int)",
       "void cub::detail::for_each::static_kernel<Policy, long>(long)"});
  expect_class(KernelClass::conversion,
               {"void "
                "at::native::unrolled_elementwise_kernel<at::native::direct_copy_kernel_cuda("
                "Iterator&)::{lambda()#3}>(int)",
                "void cudnn::engines_precompiled::nchwToNhwcKernel<__half>(int)",
                "void at::native::CatArrayBatchedCopy_contig<char>(int)"});
  expect_class(
      KernelClass::reduction,
      {"void at::native::multi_tensor_apply_kernel<Metadata<1>, LpNormFunctor<float>>(int)",
       "void at::native::vectorized_layer_norm_kernel<double>(int)",
       "void cunn_SoftMaxForward<8>(int)", "void cub::DeviceReduceSingleTileKernel<Policy>(int)",
       "void cub::DeviceScanKernel<Policy>(int)", "_Z6reducePKfPf"});
}

TEST(KernelClass, TellsCollectivesFromReductions) {
  expect_class(KernelClass::communication, {"ncclDevKernel_ReduceScatter_Sum_bf16_RING_LL(Args)",
                                            "void vllm::cross_device_reduce_1stage<half>(int)"});
}

TEST(KernelClass, IsNotMisledByPartsOfWordsOrByParameters) {
  expect_class(KernelClass::other,
               {"", "42", "void fbgemm_gpu::lookup_kernel<int>(int)", "broadcast_rows",
                "sample_normal", "converge", "advance(GemmParams, ReduceOp)",
                "void cub::RadixSortScanBinsKernel<Policy>(int)"});
}

TEST(KernelLibrary, NamesCublasFamilies) {
  expect_library("cuBLAS nvjet", {"nvjet_hsh_256x128_64x4_1x2_h_bz_coopA_NNT"});
  expect_library("cuBLAS xmma gemm", {"sm80_xmma_gemm_f16f16_f16f32_f32_nt_n_tilesize96x64x32"});
  expect_library("cuBLAS cutlass gemm",
                 {"void cutlass::Kernel2<cutlass_80_simt_sgemm_64x64_8x5_nn_align1>(int)"});
  expect_library("cuBLAS gemm", {"turing_fp16_s1688gemm_fp16_256x64_ldg8_f2f_tn"});
  expect_library("cuBLAS gemv", {"void gemv2T_kernel_val<int, cublasGemvParams<float>>(int)"});
  expect_library("cuBLAS split-K reduction", {"void cublasLt::splitKreduce_kernel<32>(int)"});
}

TEST(KernelLibrary, NamesCudnnFamilies) {
  expect_library("cuDNN forward convolution",
                 {"sm80_xmma_fprop_implicit_gemm_tf32f32", "turing_scudnn_256x64_relu_small_nn_v1",
                  "void implicit_convolve_sgemm<float>(int)"});
  expect_library("cuDNN data gradient", {"sm86_xmma_dgrad_implicit_gemm_indexed_f16f16_f16f32"});
  expect_library("cuDNN weight gradient",
                 {"void cutlass__5x_cudnn::Kernel<cutlass_tensorop_s1688wgrad_optimized>(int)"});
  expect_library("cuDNN winograd",
                 {"ampere_scudnn_winograd_128x128_ldg1_ldg4_relu_tile148t_nt_v1"});
  expect_library("cuDNN attention",
                 {"cudnn_generated_fort_native_sdpa_sm90_flash_fprop_wgmma_f16"});
  expect_library("cuDNN layout", {"void nhwcToNchwKernel<__half>(int)"});
  expect_library("cuDNN normalisation", {"void cudnn::bn_fw_inf_1C11_kernel_NHWC<float>(int)"});
}

TEST(KernelLibrary, ClaimsNoKernelOfAnyoneElse) {
  expect_library("none", {"sgemm_naive(float*)", "my_winograd", "conv2d_wgrad",
                          "void flash_fwd_kernel<Traits>(Params)",
                          "void cutlass::Kernel<cutlass::gemm::kernel::Gemm<Mma>>(Params)",
                          "triton_poi_fused__scaled_dot_product_cudnn_attention_3"});
}

}  // namespace
}  // namespace perfgate::test
