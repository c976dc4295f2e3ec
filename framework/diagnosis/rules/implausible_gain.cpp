#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

std::optional<Cause> find_implausible_gain(const Evidence& evidence) {
  const auto check =
      std::ranges::find(evidence.checks(), Undecided::implausible_gain, &Check::undecided);
  if (check == evidence.checks().end()) {
    return std::nullopt;
  }
  Cause cause{.headline = "The gain is too good to be true.",
              .evidence = {movement_of(*check)},
              .next_step =
                  "Check that the work is still done: look for a loop that ends early, a fallback "
                  "to the CPU or a renamed range. If it is, bless the run."};
  if (const KernelGroup& left = evidence.left(); !left.members.empty()) {
    cause.evidence.push_back(fmt::format("{} launches of {} are gone.", count_text(left.launches),
                                         kernels_text(left.members)));
  }
  return cause;
}

}  // namespace

Rule implausible_gain() {
  return {.name = "implausible_gain",
          .summary = "Work went missing, or a figure got ten times better",
          .find = find_implausible_gain};
}

}  // namespace perfgate::diagnosis
