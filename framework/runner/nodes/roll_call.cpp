#include "framework/runner/nodes/roll_call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_named = 4;
constexpr const char* k_reach_every_node =
    "every node must run 'perfgate node', be given PERFGATE_RUN, and see the folder that it names";

/// `names` holds the first of `count`.
std::string first_of(std::vector<std::string> names, std::size_t count) {
  if (count > k_most_named) {
    names.resize(k_most_named - 1);
    names.push_back(fmt::format("{} more", count - names.size()));
  }
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : fmt::format("{} and {}", fmt::join(names, ", "), last);
}

std::string nodes_of(std::span<const Arrival> arrivals) {
  std::set<std::string> nodes;
  for (const Arrival& arrival : arrivals) {
    nodes.insert(arrival.node);
  }
  return some_of({nodes.begin(), nodes.end()});
}

}  // namespace

std::string some_of(const std::vector<std::string>& names) {
  return first_of(names, names.size());
}

std::optional<Problem> find_absent(std::span<const Arrival> arrivals) {
  struct Call {
    std::set<int> tasks;
    std::string node_list;
  };
  std::map<std::pair<std::string, int>, Call> calls;
  // By how many start together.
  std::map<int, int> came;
  for (const Arrival& arrival : arrivals) {
    ++came[arrival.parts];
    if (arrival.task) {
      Call& call = calls[{arrival.task->call, arrival.task->size}];
      call.tasks.insert(arrival.task->index);
      call.node_list = arrival.node_list;
    }
  }
  for (const auto& [size, count] : came) {
    if (size > 0 && count % size != 0) {
      return Problem{fmt::format("only {} of {} parts came, from {}", count,
                                 (count / size + 1) * size, nodes_of(arrivals)),
                     k_reach_every_node};
    }
  }
  for (const auto& [key, call] : calls) {
    const int size = key.second;
    std::vector<std::string> absent;
    for (int task = 0; task < size && absent.size() < k_most_named; ++task) {
      if (!call.tasks.contains(task)) {
        absent.push_back(std::to_string(task));
      }
    }
    if (!absent.empty()) {
      return Problem{
          fmt::format("no part came from task{} {} of the {}{}; parts came from {}",
                      absent.size() > 1 ? "s" : "", first_of(absent, size - call.tasks.size()),
                      size, call.node_list.empty() ? "" : " on " + ellipsize(call.node_list, 100),
                      nodes_of(arrivals)),
          k_reach_every_node};
    }
  }
  return std::nullopt;
}

std::optional<Problem> find_change(std::span<const Arrival> first, std::span<const Arrival> later) {
  if (first.size() == later.size()) {
    return std::nullopt;
  }
  const bool are_fewer = later.size() < first.size();
  std::multiset<std::string> odd;
  for (const Arrival& arrival : are_fewer ? first : later) {
    odd.insert(arrival.label());
  }
  for (const Arrival& arrival : are_fewer ? later : first) {
    odd.extract(arrival.label());
  }
  return Problem{fmt::format("this run has {} and the first had {}: {} came from {}",
                             counted(later.size(), "part"), first.size(),
                             are_fewer ? "none" : "a new one", some_of({odd.begin(), odd.end()})),
                 "every run must start 'perfgate node' equally often"};
}

}  // namespace perfgate
