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
          .details =
              "The gate is undecided until you bless the run, so first look for a loop that ends "
              "early, a fallback to the CPU or a renamed range. A gain is implausible if the "
              "work's own time or instructions fell 9.5 times or more, or a rate rose as far. It "
              "is also implausible if launches with 49% of the kernel time are gone with nearly "
              "nothing in their place, if a loop got shorter but its kernels got slower, if a "
              "tenth of a scope's work moved outside it, if faster steps take 10% more in all, or "
              "if more processes are left unfinished. Tuning, fusing, larger batches and dropping "
              "a third of the work all pass.",
          .find = find_implausible_gain};
}

}  // namespace perfgate::diagnosis
