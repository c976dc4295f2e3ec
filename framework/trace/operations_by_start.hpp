#pragma once

#include "framework/model/events.hpp"

namespace perfgate {
namespace detail {

inline Nanos start_of(const Operation& operation) {
  return operation.time.start;
}

inline Nanos start_of(const Operation* operation) {
  return operation->time.start;
}

/// A function that visits what is left of `list` up to a time, merged with what `others` visits.
template <typename List, typename Visit, typename Others>
auto merged_with(const List& list, Visit& visit, Others others) {
  return [next = list.begin(), end = list.end(), &visit, others](Nanos until) mutable {
    for (; next != end && start_of(*next) <= until; ++next) {
      others(start_of(*next));
      visit(*next);
    }
    others(until);
  };
}

}  // namespace detail

/// `for_each_operation` in the order of their starts, and in its order where those are equal. Each
/// list must be sorted, as those of a finished trace are.
template <typename Events, typename Visit>
void for_each_operation_by_start(const Events& events, Visit visit) {
  const auto kernels = detail::merged_with(events.kernels, visit, [](Nanos) {});
  const auto copies = detail::merged_with(events.copies, visit, kernels);
  const auto memsets = detail::merged_with(events.memsets, visit, copies);
  detail::merged_with(events.graph_runs, visit, memsets)(Nanos::max());
}

}  // namespace perfgate
