#include "framework/compare/diff.hpp"

#include "framework/compare/kernel_pairs.hpp"
#include "framework/compare/per_step.hpp"

namespace perfgate {
namespace {

Separation separation_of(const Measurement* before, const Measurement& after, Diff::Taken taken) {
  const auto differs = [&]<typename Value>(Value Environment::* field) {
    const Value& was = before->environment.*field;
    const Value& is = after.environment.*field;
    return was != is && was != Value{} && is != Value{};
  };
  if (taken == Diff::Taken::in_turns) {
    return Separation::paired;
  }
  return before != nullptr && (differs(&Environment::machine) || differs(&Environment::cpu) ||
                               differs(&Environment::cpu_count))
             ? Separation::other_machine
             : Separation::same_machine;
}

}  // namespace

Diff::Diff(const Measurement* before, const Measurement& after, Taken taken)
    : scaled_before_(before != nullptr ? scaled_to_steps(*before, after) : nullptr),
      scaled_after_(scaled_to_steps(after, after)),
      offered(scaled_before_ ? scaled_before_.get() : before),
      baseline(before != nullptr && before->window == after.window ? offered : nullptr),
      current(scaled_after_ ? *scaled_after_ : after),
      separation(separation_of(before, after, taken)),
      has_like_steps(before == nullptr || have_like_steps(*before, after)),
      is_with_itself(before == &after) {
  const Measurement nothing;
  const Measurement& was = baseline != nullptr ? *baseline : nothing;
  pairs_[subjects::k_kernel] =
      pair_kernels(was.all(subjects::k_kernel), current.all(subjects::k_kernel));
  for (const Record& record : current.records) {
    if (record.subject.kind != subjects::k_kernel) {
      pairs_[record.subject.kind].push_back({was.find(record.subject), &record});
    }
  }
  for (const Record& record : was.records) {
    if (record.subject.kind != subjects::k_kernel && current.find(record.subject) == nullptr) {
      pairs_[record.subject.kind].push_back({&record, nullptr});
    }
  }
}

std::optional<int> Diff::scaled_from_steps() const {
  return scaled_before_ && steps_of(*baseline) != steps_of(current) ? steps_of(*baseline)
                                                                    : std::nullopt;
}

std::span<const Pair> Diff::pairs(const std::string& kind) const {
  return pairs_.contains(kind) ? pairs_.at(kind) : std::span<const Pair>();
}

}  // namespace perfgate
