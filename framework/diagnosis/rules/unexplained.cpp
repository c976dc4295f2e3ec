#include <fmt/format.h>

#include "framework/diagnosis/alarms.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_unexplained(const Evidence& evidence) {
  const Check* check = nullptr;
  for (const Check& other : evidence.checks()) {
    if (raises_alarm(other) && other.change && other.change->estimate != 0 &&
        (check == nullptr || other.verdict > check->verdict)) {
      check = &other;
    }
  }
  if (check == nullptr) {
    return std::nullopt;
  }
  Cause cause{.headline = "No known cause stands out.",
              .evidence = {movement_of(*check)},
              .next_step = check->undecided
                               ? "More runs on each side would tell a change from noise."
                               : "Profile both sides; NVTX ranges around suspects narrow it down."};
  if (const std::string range = evidence.where({subjects::k_range}); !range.empty()) {
    cause.evidence.push_back(fmt::format("Most of the added time is in '{}'.", range));
  }
  return cause;
}

}  // namespace

Rule unexplained() {
  return {.name = "unexplained",
          .summary = "A figure is beyond its limit, and no other rule says why",
          .details =
              "This is usual for a benchmark's result. The finding gives the change, and the range "
              "with most of the added time if there is one. For an undecided check, take more runs "
              "or pair them. Otherwise profile both sides.",
          .find = find_unexplained};
}

}  // namespace perfgate::diagnosis
