#include <fmt/format.h>

#include <algorithm>

#include "framework/diagnosis/pause.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

/// Fewer than this are left behind by any program.
constexpr double k_least_garbage = 10'000;

std::optional<Cause> find_garbage_collection(const Evidence& evidence) {
  const std::optional<Pause> pause = longer_pause(evidence, pauses::k_collection);
  if (!pause) {
    return std::nullopt;
  }
  const auto figure = [&](const char* name) {
    return evidence.figure({subjects::k_pause, name}, k_count, Noise::host);
  };
  const Delta full = figure(pauses::k_full);
  const Delta asked = figure(pauses::k_asked);
  const Delta freed = figure(pauses::k_freed);
  // A pause costs nothing while the GPU has work queued.
  const double stalled = evidence.has_gpu()
                             ? evidence.sum(idle_while({IdleCause::garbage_collection})).rise()
                             : pause->time.rise();
  Cause cause{
      .headline = evidence.has_gpu() ? "Garbage collection stalls the GPU."
                                     : "Garbage collection takes longer.",
      .evidence = {fmt::format(
          "The time in Python's collector went {}{}.", from_to(pause->time, Unit::nanoseconds),
          full.rise() > 0 ? ", and its passes over all objects " + from_to(full, Unit::count)
                          : "")},
      .next_step =
          "Keep fewer Python objects alive, call gc.freeze() after start-up, or raise "
          "gc.set_threshold().",
      .as_symptom = time_text(pause->time.rise()) + " more of garbage collection",
      .time = std::min(stalled, pause->time.rise()),
      .sets_off = {"host_slowdown"},
      .ranking = Ranking{.during = SpanKind::garbage_collection,
                         .deed = "sets off the garbage collector"}};
  if (asked.rise() > full.rise() / 2) {
    cause.evidence.emplace_back("The program asks for them with gc.collect().");
    cause.next_step = "Take gc.collect() out of the loop, or call it once every so many steps.";
    // It often comes with empty_cache().
    cause.sets_off.emplace_back("allocation_churn");
  } else if (freed.rise() > std::max(k_least_garbage, freed.before)) {
    cause.evidence.push_back(
        fmt::format("It freed {} more objects, which only reference cycles had kept alive.",
                    count_text(freed.rise())));
    cause.next_step =
        "Break the cycles, with weakref for a link back to an owner, and call gc.freeze() after "
        "start-up.";
  }
  return cause;
}

}  // namespace

Rule garbage_collection() {
  return {.name = "garbage_collection",
          .summary = "Python's garbage collector stops the program",
          .details =
              "The collector takes longer while the GPU has nothing queued. The finding tells "
              "`gc.collect()` in a loop from reference cycles, and both from a heap that grew.",
          .metrics = {"cpu_time"},
          .find = find_garbage_collection};
}

}  // namespace perfgate::diagnosis
