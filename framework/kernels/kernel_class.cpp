#include "framework/kernels/kernel_class.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"

namespace perfgate {
namespace {

/// A name as rules see it, in lower case.
struct Spelling {
  /// The function alone, since its arguments name much that it does not do, and without the number
  /// that code generators append. For a launcher that only its arguments tell apart, `whole`.
  std::string function;
  std::string whole;
};

/// Holds if each part of the spelling matches one of its globs, which spaces separate.
template <typename Answer>
struct NameRule {
  Answer answer;
  std::string_view function;
  std::string_view whole = "*";
};

// The first rule that holds wins. Compilers come first, because they name a kernel after every
// operator that it has a part of, and attention and convolution come before the products that
// they are made of.
constexpr auto k_class_rules = std::to_array<NameRule<KernelClass>>({
    {KernelClass::conversion,
     "triton_poi_fused__to_copy triton_poi_fused_clone triton_poi_fused_cat triton_poi_fused_copy "
     "triton_poi_fused__to_copy_t triton_poi_fused_clone_transpose"},
    {KernelClass::elementwise, "triton_poi* triton_for*"},
    {KernelClass::reduction, "triton_red* triton_per* triton_spl*"},
    {KernelClass::communication,
     "nccl* nvshmem* *allreduce* *all_reduce* *allgather* *all_gather* *reducescatter* "
     "*reduce_scatter* *alltoall* *all_to_all* cross_device_reduce* userbuffers_* "
     "*a2adispatch* *a2acombine* *a2a_dispatch* *a2a_combine* notify_dispatch cached_notify*"},
    // Of DeepEP's kernels, this one alone exchanges nothing. ncu leaves out the first namespace.
    {KernelClass::other, "get_dispatch_layout"},
    {KernelClass::communication, "*",
     "*deep_ep::* *hybrid_ep::* *intranode::* *internode::* *internode_ll::*"},
    {KernelClass::attention,
     "*flash_fwd* *flash_bwd* *fmha* *sdpa* *attention* *attn* *mqa_logits* "
     "batchprefillwith*kvcache* batchdecodewith*kvcache* kernel_mha"},
    // Experts have weight gradients too, which are no convolutions.
    {KernelClass::matrix_product, "*gemm*", "*deep_gemm::* *grouped_gemm* *groupedgemm*"},
    {KernelClass::conversion, "*nchwtonhwc* *nhwctonchw* *addpaddingkernel* tensortransform*"},
    {KernelClass::convolution,
     "*fprop* *dgrad* *wgrad* *implicit_gemm* *implicitgemm* *winograd* *convol* *conv?d* conv_* "
     "*_conv_* *_conv *im2col* *col2im* *vol2col* *_?cudnn_* *_?884cudnn_* *_?1688cudnn_* "
     "*_?16816cudnn_* *_i8816cudnn_* fft2d_* flip_filter pointwise_mult_and_sum_complex"},
    {KernelClass::convolution, "compute*offsetskernel", "*cask*"},
    {KernelClass::matrix_product,
     "*gemm* *gemv* nvjet_* *matmul* splitkreduce* *cublasltepilogue* triton_tem*mm* triton_mm "
     "triton_bmm bmm_* *grouped_mm* *fused_moe_kernel* *fused_moe_lora_kernel* *mega_moe* marlin "
     "marlin_moe* "
     "batched_triton_kernel"},
    {KernelClass::conversion, "*elementwise_kernel* multi_tensor_apply_kernel",
     "*direct_copy_kernel* *float*_copy_kernel* *copy_device_to_device* *copyfunctor*"},
    {KernelClass::reduction, "multi_tensor_apply_kernel", "*normfunctor*"},
    {KernelClass::elementwise, "*elementwise* *pointwise* multi_tensor_apply_kernel"},
    {KernelClass::reduction, "moe_sum* finalizemoerouting* finalizekernel*", "*moe*"},
    {KernelClass::other, "*sort* *scatter* *gather*"},
    {KernelClass::reduction,
     "*reduc* *softmax* *scan*kernel* *_scan_* *_norm *_norm_* *layernorm* *rmsnorm* *batchnorm* "
     "*groupnorm* lpnorm_* bn_fw_* bn_bw_* ln_fwd_* ln_bwd_* *moments* gammabetabackward* "
     "computeinternalgradients* *max_pool* *avg_pool* *average_pool* pooling_* nll_loss_forward* "
     "dot_kernel nrm2_kernel asum_kernel"},
    {KernelClass::conversion,
     "*transpose* *permute* *convert* *concatenate* catarray* *quantize* cast_* *_cast_* *_cast "
     "copy copy_kernel wrapped_copy loop_copy_fusion *_quant *_quant_* expandinputrowskernel"},
    {KernelClass::elementwise,
     "loop_*fusion wrapped_* *dropout* *axpy* scal_kernel* scalepackedtensor* op_generic_tensor* "
     "*act_and_mul* *silu_and_mul* *swiglu* do*activationkernel activation*kernel "
     "transform_kernel*"},
    {KernelClass::elementwise, "static_kernel", "*cub::*for_each*"},
});

constexpr std::optional<KernelLibrary> cublas(std::string_view family) {
  return KernelLibrary{"cuBLAS", family};
}

constexpr std::optional<KernelLibrary> cudnn(std::string_view family) {
  return KernelLibrary{"cuDNN", family};
}

/// cuDNN's kernels have its name somewhere, or are among the few that it has always had.
constexpr std::string_view k_cudnn_signs =
    "*cudnn* *xmma* *cask* *cutlass_tensorop* *cutlass_simt* *_convolve_sgemm* *grad_alg?_engine* "
    "*dgrad_engine* *dgrad2d_* *winogradforward* *winogradwgrad* *conv2d_grouped_direct*";

constexpr auto k_library_rules = std::to_array<NameRule<std::optional<KernelLibrary>>>({
    {std::nullopt, "triton_*"},
    {cudnn("attention"), "*sdpa* *fmha* *flash*", "*cudnn*"},
    {cudnn("layout"), "nchwtonhwckernel nhwctonchwkernel n???addpaddingkernel"},
    {cudnn("layout"), "tensortransform* converttensor* *transpose*", "*cudnn*"},
    {cudnn("winograd"), "*winograd*", k_cudnn_signs},
    {cudnn("fft"), "fft2d_r2c_* fft2d_c2r_* flip_filter pointwise_mult_and_sum_complex"},
    {cudnn("weight gradient"), "*wgrad* *cudnn*stridedb_splitk*", k_cudnn_signs},
    {cudnn("data gradient"), "*dgrad* *cudnn*stridedb*", k_cudnn_signs},
    {cudnn("forward convolution"), "*fprop* *convol* *conv?d* *implicit_gemm* *cudnn_*x*_?n_v",
     k_cudnn_signs},
    {cudnn("normalisation"), "bn_* *norm*", "*cudnn*"},
    {cudnn("pooling"), "*pooling*", "*cudnn*"},
    {cudnn("other"), "*", "*cudnn*"},
    {cublas("nvjet"), "nvjet_*"},
    {cublas("xmma gemm"), "*xmma_gemm*"},
    {cublas("cutlass gemm"), "*cutlass_??_*gemm* *cutlass_1??_*gemm* *cutlass3x_sm*gemm*"},
    {cublas("split-K reduction"), "splitkreduce_kernel"},
    {cublas("gemv"), "*gemvx::* gemv2n_kernel* gemv2t_kernel* gemvnsp_kernel gemvk1_kernel"},
    {cublas("gemm"),
     "maxwell_*gemm* pascal_*gemm* volta_*gemm* turing_*gemm* ampere_*gemm* gemmsn_* "
     "gemmk1_kernel ?gemm_largek_lds ?gemm_sm??_* magma_?gemmex_kernel"},
    {cublas("other"), "*", "*cublas*"},
});

Spelling spelling_of(std::string_view name) {
  const std::string demangled = demangle(name);
  // FBGEMM's kernels are mostly embeddings.
  const auto plain = [](std::string_view text) {
    return replace_all(lower_case(text), "fbgemm", "");
  };
  Spelling spelling{plain(bare_name(demangled)), plain(is_abridged(demangled) ? name : demangled)};
  std::string& function = spelling.function;
  function.erase(function.find_last_not_of("0123456789_") + 1);
  if (function == "kernel" || function == "device_kernel" || function == "globalkernel") {
    function = spelling.whole;
  }
  return spelling;
}

bool matches_any(std::string_view globs, std::string_view text) {
  return std::ranges::any_of(split(globs, ' '),
                             [&](std::string_view glob) { return glob_match(glob, text); });
}

template <typename Answer>
Answer first_answer(std::span<const NameRule<Answer>> rules, std::string_view name,
                    Answer otherwise) {
  const Spelling spelling = spelling_of(name);
  const auto rule = std::ranges::find_if(rules, [&](const NameRule<Answer>& candidate) {
    return matches_any(candidate.function, spelling.function) &&
           matches_any(candidate.whole, spelling.whole);
  });
  return rule == rules.end() ? otherwise : rule->answer;
}

}  // namespace

KernelClass classify_kernel(std::string_view name) {
  return first_answer<KernelClass>(k_class_rules, name, KernelClass::other);
}

std::optional<KernelLibrary> library_of(std::string_view name) {
  return first_answer<std::optional<KernelLibrary>>(k_library_rules, name, std::nullopt);
}

}  // namespace perfgate
