#include "framework/diagnosis/kernel_groups.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"

namespace perfgate::diagnosis {
namespace {

KernelGroup group_by(const Evidence& evidence, const KernelTest& test,
                     double (Delta::*launches)() const, double Delta::* side) {
  const auto time_of = [&](const KernelMove* kernel) {
    return (kernel->count.*launches)() * kernel->time.*side / kernel->count.*side;
  };
  KernelGroup group;
  for (const KernelMove& kernel : evidence.kernels()) {
    if ((kernel.count.*launches)() > 0 && test(kernel)) {
      group.time += time_of(&kernel);
      group.launches += (kernel.count.*launches)();
      group.members.push_back(&kernel);
    }
  }
  std::ranges::stable_sort(group.members, std::greater<>(), time_of);
  return group;
}

}  // namespace

KernelTest of_class(KernelClass kind) {
  return [kind](const KernelMove& kernel) { return classify_kernel(kernel.pair.name()) == kind; };
}

bool is_heavy(const KernelMove& kernel) {
  const KernelClass kind = classify_kernel(kernel.pair.name());
  return kind == KernelClass::matrix_product || kind == KernelClass::convolution ||
         kind == KernelClass::attention;
}

bool is_named(const KernelMove& kernel, std::initializer_list<std::string_view> words) {
  const std::string name = lower_case(demangle(kernel.pair.name()));
  return std::ranges::any_of(
      words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

KernelGroup gained(const Evidence& evidence, const KernelTest& test) {
  return group_by(evidence, test, &Delta::rise, &Delta::after);
}

KernelGroup lost(const Evidence& evidence, const KernelTest& test) {
  return group_by(evidence, test, &Delta::fall, &Delta::before);
}

double cost_of_launching(double launches, const Evidence& evidence) {
  // With a framework's dispatch and the probe.
  constexpr double most_for_one = 100e3;
  return std::min(evidence.added_host_idle(), most_for_one * std::max(0.0, launches));
}

}  // namespace perfgate::diagnosis
