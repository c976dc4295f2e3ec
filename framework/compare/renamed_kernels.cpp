#include "framework/compare/renamed_kernels.hpp"

#include <algorithm>
#include <set>

#include "framework/compare/kernel_pairs.hpp"
#include "framework/kernels/kernel_class.hpp"
#include "framework/kernels/kernel_family.hpp"
#include "framework/kernels/kernel_names.hpp"

namespace perfgate {
namespace {

bool in_scope(const Scope& scope, const Record* kernel) {
  return kernel != nullptr && kernel_matches(scope.pattern, kernel->subject.name);
}

}  // namespace

double Successor::time() const {
  return share * typical_work(kernel).time;
}

double lost_launches(const Scope& scope, const Diff& diff) {
  const auto launches = [&](const Record* kernel) {
    return scope.kind == Scope::Kind::kernel && in_scope(scope, kernel) ? typical_work(kernel).count
                                                                        : 0;
  };
  double before = 0;
  double after = 0;
  for (const Pair& pair : diff.kernels()) {
    before += launches(pair.baseline);
    after += launches(pair.current);
  }
  return std::max(0.0, before - after);
}

std::vector<Successor> find_successors(const Scope& scope, const Diff& diff) {
  if (lost_launches(scope, diff) == 0) {
    return {};
  }
  std::set<KernelClass> classes;
  for (const Pair& pair : diff.kernels()) {
    if (in_scope(scope, pair.baseline)) {
      classes.insert(classify_kernel(pair.baseline->subject.name));
    }
  }
  classes.erase(KernelClass::other);

  using Kinship = Successor::Kinship;
  std::vector<Successor> successors;
  for (const Pair& pair : diff.kernels()) {
    if (pair.current == nullptr || in_scope(scope, pair.current)) {
      continue;
    }
    const double before = typical_work(pair.baseline).count;
    const double after = typical_work(pair.current).count;
    if (in_scope(scope, pair.baseline)) {
      successors.push_back({pair.current, 1, Kinship::same_family});
    } else if (after > before && classes.contains(classify_kernel(pair.name()))) {
      successors.push_back({pair.current, 1 - before / after, Kinship::same_class});
    } else if (pair.baseline == nullptr) {
      successors.push_back({pair.current, 1, Kinship::none});
    }
  }
  std::ranges::stable_sort(successors, std::greater<>(), [](const Successor& successor) {
    return std::pair(successor.kinship, successor.time());
  });
  return successors;
}

std::optional<std::string> likely_successor(const Scope& scope, const Diff& diff) {
  const std::span<const Record> kernels = diff.current.all(subjects::k_kernel);
  const auto matches = [&](const Record& kernel) { return in_scope(scope, &kernel); };
  if (scope.kind != Scope::Kind::kernel || std::ranges::any_of(kernels, matches)) {
    return std::nullopt;
  }
  if (const std::vector<Successor> successors = find_successors(scope, diff); !successors.empty()) {
    return readable_name(successors.front().kernel->subject.name);
  }
  const auto relative =
      std::ranges::find(kernels, kernel_family(scope.pattern),
                        [](const Record& kernel) { return kernel_family(kernel.subject.name); });
  return relative == kernels.end() ? std::nullopt
                                   : std::optional(readable_name(relative->subject.name));
}

}  // namespace perfgate
