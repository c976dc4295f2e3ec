#include "framework/trace/totals.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace perfgate {
namespace {

void add_to(Total& total, const Total& more) {
  total.time += more.time;
  total.count += more.count;
}

/// The kernels of one name and shape.
struct Variant : Total {
  NameId name = 0;
  ShapeId shape = 0;
};

std::vector<Variant> variants_of(std::span<const Kernel* const> kernels,
                                 std::span<const KernelTally* const> tallies, const Trace& trace) {
  Interned<std::uint64_t> ids;
  std::vector<Variant> variants(ids.size());
  const auto variant_of = [&](const auto* kernel) -> Variant& {
    const std::uint32_t id = ids.intern(std::uint64_t{kernel->name} << 32U | kernel->shape);
    if (id == variants.size()) {
      variants.push_back({{}, kernel->name, kernel->shape});
    }
    return variants[id];
  };
  for (const Kernel* kernel : kernels) {
    add_to(variant_of(kernel), {own_time(trace, *kernel), 1});
  }
  for (const KernelTally* tally : tallies) {
    add_to(variant_of(tally), {tally->time, tally->launches});
  }
  std::erase_if(variants, [](const Variant& variant) { return variant.count == 0; });
  return variants;
}

}  // namespace

std::map<NameId, KernelTotal> total_by_name(std::span<const Kernel* const> kernels,
                                            std::span<const KernelTally* const> tallies,
                                            const Trace& trace) {
  const Shapes& shapes = trace.shapes;
  std::vector<Variant> variants = variants_of(kernels, tallies, trace);
  std::ranges::sort(variants, {}, [&](const Variant& variant) {
    return std::pair(-variant.time, shapes[variant.shape]);
  });
  std::map<NameId, KernelTotal> totals;
  for (const Variant& variant : variants) {
    const LaunchShape& shape = shapes[variant.shape];
    const KernelTotal first{{}, shape, 0, shape.registers, shape.registers};
    KernelTotal& total = totals.try_emplace(variant.name, first).first->second;
    add_to(total, variant);
    ++total.shapes;
    total.fewest_registers = std::min(total.fewest_registers, shape.registers);
    total.most_registers = std::max(total.most_registers, shape.registers);
  }
  return totals;
}

}  // namespace perfgate
