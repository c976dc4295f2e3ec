#include "framework/gate/case_kernels.hpp"

#include <fmt/format.h>

namespace perfgate {

std::string describe_main_kernel(const Scope& scope, const Diff& diff) {
  const Record* before = diff.baseline->find(subject_of(scope));
  const Record* after = diff.current.find(subject_of(scope));
  if (before == nullptr || after == nullptr || !before->facts.contains(subjects::k_kernel) ||
      !after->facts.contains(subjects::k_kernel)) {
    return "";
  }
  const std::string kernel = after->fact(subjects::k_kernel);
  if (kernel != before->fact(subjects::k_kernel)) {
    return fmt::format("its main kernel is {}, and was {}", kernel,
                       before->fact(subjects::k_kernel));
  }
  return before->fact(k_shape) == after->fact(k_shape)
             ? fmt::format("its main kernel, {}, is launched as before", kernel)
             : fmt::format("its main kernel, {}, has {}, and had {}", kernel, after->fact(k_shape),
                           before->fact(k_shape));
}

}  // namespace perfgate
