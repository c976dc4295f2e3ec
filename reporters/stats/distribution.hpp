#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/model/trace.hpp"
#include "reporters/stats/table.hpp"

namespace perfgate::tables {

/// The durations or sizes of a group of events.
class Distribution {
 public:
  /// An event of unknown size is counted, and leaves every other figure unknown.
  /// Of a batch of `count` events only the sum is known, which leaves the total, count and mean.
  void add(std::optional<double> value, std::uint64_t count = 1);
  void add(Nanos duration, std::uint64_t count = 1) {
    add(static_cast<double>(duration.count()), count);
  }

  /// Zero for no events.
  std::optional<double> total() const;

  /// Share, total, count, mean, median, min, max and standard deviation, of nanoseconds or bytes.
  static std::vector<Column> columns(Unit unit);
  /// The cells of those columns. The share is of `whole`.
  Row cells(std::optional<double> whole) const;

 private:
  std::vector<double> values_;
  double total_ = 0;
  std::uint64_t count_ = 0;
  std::size_t unknown_ = 0;
};

template <typename Key>
using Groups = std::map<Key, Distribution>;

struct NoCells {
  Row operator()(const auto& /*key*/) const { return {}; }
};

/// A row for each group: the cells that `describe` gives for its key, its distribution, and the
/// cells that `extend` gives. The largest total comes first, and equal totals go by `name_of`.
template <typename Key, typename NameOf, typename Describe, typename Extend = NoCells>
std::vector<Row> ranked_rows(const Groups<Key>& groups, NameOf name_of, Describe describe,
                             Extend extend = {}) {
  std::vector<const typename Groups<Key>::value_type*> order;
  Distribution totals;
  for (const auto& group : groups) {
    order.push_back(&group);
    totals.add(group.second.total());
  }
  std::ranges::stable_sort(order, {}, [&](const auto* group) {
    return std::pair(-group->second.total().value_or(0), name_of(group->first));
  });
  std::vector<Row> rows;
  rows.reserve(order.size());
  for (const auto* group : order) {
    const auto& [key, distribution] = *group;
    rows.push_back(joined(joined(describe(key), distribution.cells(totals.total())), extend(key)));
  }
  return rows;
}

/// A table of the time in host events, by name.
Table time_by_name(std::string_view title, std::string_view heading, const Groups<NameId>& groups,
                   const Names& names);

}  // namespace perfgate::tables
