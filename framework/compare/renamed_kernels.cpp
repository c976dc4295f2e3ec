#include "framework/compare/renamed_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/base/units.hpp"
#include "framework/compare/kernel_pairs.hpp"
#include "framework/kernels/kernel_class.hpp"
#include "framework/kernels/kernel_family.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/counters.hpp"

namespace perfgate {
namespace {

/// From the least likely successor to the most.
enum class Kinship { none, same_class, same_family };

struct Successor {
  const KernelSummary* kernel = nullptr;
  /// The part of its launches that the baseline did not have outside the scope.
  double share = 1;
  Kinship kinship = Kinship::none;

  double time() const { return share * typical_work(kernel).time; }
};

bool in_scope(const Scope& scope, const KernelSummary* kernel) {
  return kernel != nullptr && kernel_matches(scope.pattern, kernel->name);
}

double launches_in(const Scope& scope, const Run& run) {
  double launches = 0;
  for (const KernelSummary& kernel : run.kernels) {
    launches += in_scope(scope, &kernel) ? typical_work(&kernel).count : 0;
  }
  return launches;
}

/// Kernels outside `scope` that are new, or that do its kind of work and are launched more often.
/// The likeliest comes first.
std::vector<Successor> find_successors(const Scope& scope, const Run& baseline,
                                       const Run& current) {
  std::set<KernelClass> classes;
  for (const KernelSummary& kernel : baseline.kernels) {
    if (in_scope(scope, &kernel)) {
      classes.insert(classify_kernel(kernel.name));
    }
  }
  classes.erase(KernelClass::other);
  std::vector<Successor> successors;
  for (const KernelPair& pair : pair_kernels(baseline, current)) {
    if (pair.current == nullptr || in_scope(scope, pair.current)) {
      continue;
    }
    const double before = typical_work(pair.baseline).count;
    const double after = typical_work(pair.current).count;
    if (in_scope(scope, pair.baseline)) {
      successors.push_back({pair.current, 1, Kinship::same_family});
    } else if (after > before && classes.contains(classify_kernel(pair.current->name))) {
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

std::string successors_note(const std::vector<Successor>& successors, double lost_launches) {
  double time = 0;
  for (const Successor& successor : successors) {
    time += successor.time();
  }
  return fmt::format(
      "the glob lost {} of its launches, so this counts {} of new work outside it: {}{}",
      format_value(std::ceil(lost_launches), Unit::count), format_value(time, Unit::nanoseconds),
      name_in_prose(successors.front().kernel->name),
      successors.size() > 1 ? " and " + counted(successors.size() - 1, "other kernel") : "");
}

}  // namespace

std::optional<WidenedSeries> with_successors(const Budget& budget, const Run& baseline,
                                             const Run& current) {
  const Scope& scope = budget.scope;
  // nccl_time knows its kernels by their names, whatever the glob.
  if (scope.kind != Scope::Kind::kernel || budget.metric == "nccl_time" ||
      find_counter(budget.metric) || !has_samples(current, budget.metric, scope)) {
    return std::nullopt;
  }
  const double lost = launches_in(scope, baseline) - launches_in(scope, current);
  const std::vector<Successor> successors =
      lost > 0 ? find_successors(scope, baseline, current) : std::vector<Successor>();
  if (successors.empty()) {
    return std::nullopt;
  }
  Series series = *find_series(current, budget.metric, scope);
  for (const Successor& successor : successors) {
    const std::vector<double>& values =
        budget.metric == "kernel_count" ? successor.kernel->counts : successor.kernel->times;
    for (std::size_t run = 0; run < std::min(values.size(), series.samples.size()); ++run) {
      series.samples[run] += std::round(successor.share * values[run]);
    }
  }
  return WidenedSeries{std::move(series), successors_note(successors, lost)};
}

bool lost_launches_to_successors(const Scope& scope, const Run& baseline, const Run& current) {
  return scope.kind == Scope::Kind::kernel &&
         launches_in(scope, baseline) > launches_in(scope, current) &&
         !find_successors(scope, baseline, current).empty();
}

std::optional<std::string> likely_successor(const Scope& scope, const Run* baseline,
                                            const Run& current) {
  const auto matches = [&](const KernelSummary& kernel) { return in_scope(scope, &kernel); };
  if (scope.kind != Scope::Kind::kernel || std::ranges::any_of(current.kernels, matches)) {
    return std::nullopt;
  }
  if (baseline != nullptr && std::ranges::any_of(baseline->kernels, matches)) {
    const std::vector<Successor> successors = find_successors(scope, *baseline, current);
    if (!successors.empty()) {
      return readable_name(successors.front().kernel->name);
    }
  }
  const std::string family = kernel_family(scope.pattern);
  const auto relative = std::ranges::find(current.kernels, family, [](const KernelSummary& kernel) {
    return kernel_family(kernel.name);
  });
  return relative == current.kernels.end() ? std::nullopt
                                           : std::optional(readable_name(relative->name));
}

}  // namespace perfgate
