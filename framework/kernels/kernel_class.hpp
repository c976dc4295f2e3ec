#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "framework/base/names.hpp"

/// What a kernel's name suggests about it. Names may be mangled.
namespace perfgate {

enum class KernelClass {
  matrix_product,
  convolution,
  attention,
  elementwise,
  /// Scans, softmax, normalisation and pooling too.
  reduction,
  /// Transposes, concatenations, copies and casts.
  conversion,
  communication,
  other,
};
inline constexpr EnumNames<KernelClass, 8> k_kernel_class_names{
    {"matrix product", "convolution", "attention", "elementwise", "reduction",
     "layout or type conversion", "communication", "other"}};

/// The kind of work that a kernel does; `other` if its name does not say.
KernelClass classify_kernel(std::string_view name);

struct KernelLibrary {
  /// "cuBLAS", which includes cuBLASLt, or "cuDNN".
  std::string_view name;
  /// Such as "nvjet" or "winograd".
  std::string_view family;

  auto operator<=>(const KernelLibrary&) const = default;
};

/// The library that ships kernels of this name; nothing for any but cuBLAS and cuDNN. The caller
/// may have been another: cuDNN runs some convolutions with cuBLAS's kernels.
std::optional<KernelLibrary> library_of(std::string_view name);

}  // namespace perfgate
