#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/diagnosis/host_samples.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/diagnosis/sites/growth.hpp"

namespace perfgate::diagnosis {
namespace {

/// Host times move by this much on their own.
constexpr double k_least_host_slowdown = 0.08;

constexpr const char* k_waits_longer = "The program spends longer waiting.";
constexpr const char* k_look_for_a_wait =
    "Look for a sleep, a lock, or a wait for a disk, the network or another process, and move it "
    "out of the loop or to another thread.";

Cause slower_host(double time, const Evidence& evidence) {
  return {
      .next_step =
          evidence.origins() != nullptr
              ? "Take that work out of the loop, cache its result, or leave it to another thread."
              : "Record both sides with 'perfgate profile --trace stacks' to see which lines take "
                "the time.",
      .time = time,
      .ranking = Ranking{Ranking::By::host_time}};
}

void add_what_samples_show(Cause& cause, const Evidence& evidence) {
  const AddedHostTime added = added_host_time(evidence);
  if (added.blocked > 0.5) {
    cause.headline = evidence.has_gpu() ? cause.headline : k_waits_longer;
    cause.evidence.emplace_back("In most of the added time the program is blocked, not computing.");
    cause.next_step = k_look_for_a_wait;
    cause.ranking = Ranking{Ranking::By::blocked};
  } else if (!added.operator_name.empty()) {
    cause.evidence.push_back(fmt::format("Most of the added time is in {}.", added.operator_name));
    cause.next_step = added.operator_name.ends_with("scaled_dot_product_attention")
                          ? "Unless its inputs grew, it has fallen to a slower back end: check "
                            "their data types, strides, mask and dropout."
                          : "Check how often it runs, on which device, and the size, data type and "
                            "layout of its inputs.";
  }
}

Cause slower_without_gpu(const Evidence& evidence, double time) {
  Cause cause = slower_host(time, evidence);
  cause.headline = "Host code takes longer.";
  Delta window = evidence.metric("wall_time");
  window.after = window.before + time;
  cause.evidence = {fmt::format("The window went {}.", from_to(window, Unit::nanoseconds))};
  cause.share = 1;
  if (const std::string range = evidence.where({subjects::k_range}); !range.empty()) {
    const Delta own = evidence.sum({subjects::k_range}, range);
    cause.evidence.push_back(
        fmt::format("{} of that is in '{}', whose time outside inner ranges went {}.",
                    percent_text(own.change() / time), range, from_to(own, Unit::nanoseconds)));
  }
  // It is that of the whole process, which no number of steps scales, and whose start-up has noise.
  if (const Delta cpu = evidence.metric("cpu_time");
      !evidence.is_scaled() && cpu.after > 0 && time > k_least_host_slowdown * cpu.before &&
      cpu.rise() < time / 4 && cpu.change() < time / 2 &&
      added_host_time(evidence).computing < 0.5) {
    cause.headline = k_waits_longer;
    cause.evidence.push_back(
        fmt::format("Processor time went only {}.", from_to(cpu, Unit::nanoseconds)));
    cause.next_step = k_look_for_a_wait;
  }
  return cause;
}

Cause starved_gpu(const Evidence& evidence, double time) {
  using enum IdleCause;
  const IdleCause most = std::ranges::max({loading, launch, os, host}, {}, [&](IdleCause cause) {
    return evidence.sum(idle_while({cause})).change();
  });
  const Query part = idle_while({most});
  const double idle = std::max(time, evidence.idle().change());
  Cause cause = slower_host(time, evidence);
  cause.headline = "The host keeps the GPU waiting.";
  cause.share = time / idle;
  cause.evidence = {fmt::format("{} of the added idle time ({}) is on the host.",
                                percent_text(*cause.share), time_text(idle))};
  if (evidence.sum(part).change() < time / 4) {
    return cause;
  }
  cause.evidence.push_back(fmt::format(
      "The part spent {}{} went {}{}.", most == host ? "in " : "", k_idle_cause_phrases.of(most),
      from_to(evidence.sum(part), Unit::nanoseconds), mostly_in(evidence.where(part))));
  if (most == loading) {
    cause.headline = "Compiling or loading modules stalls the GPU.";
    cause.next_step =
        "Look for shapes or constants that change, and for a cache of kernels or plans that is off "
        "or too small. Warm up before the window.";
  } else if (most == launch) {
    cause.next_step =
        "Launches take longer: check for a debug build, and for other threads in the driver.";
  }
  return cause;
}

Cause beside_a_steady_gpu(const Evidence& evidence, double time, const Delta& busy) {
  Cause cause = slower_host(time, evidence);
  cause.headline = "The host keeps the GPU waiting.";
  cause.evidence = {fmt::format("The window got longer, though the GPU's busy time {}.",
                                time_text(busy.before) == time_text(busy.after)
                                    ? "stayed at " + time_text(busy.after)
                                    : "went only " + from_to(busy, Unit::nanoseconds))};
  cause.likely = true;
  cause.standing = Standing::by_elimination;
  return cause;
}

bool has_failed_on_the_clock(const Evidence& evidence) {
  return std::ranges::any_of(evidence.checks(), [](const Check& check) {
    return check.verdict == Verdict::regressed &&
           (check.budget.metric == "wall_time" || check.budget.metric == "step_time");
  });
}

/// The noise of tracing or of the machine can hide a small change that light runs or pairs show
/// clearly.
std::optional<Cause> nowhere_else(const Evidence& evidence) {
  const Delta busy = evidence.metric("gpu_busy_time");
  const double time = evidence.alarming_time() - std::max(0.0, busy.change());
  if (time <= 0 || time < 0.75 * evidence.alarming_time() ||
      (evidence.has_gpu() && busy.before == 0)) {
    return std::nullopt;
  }
  Cause cause = evidence.has_gpu() ? beside_a_steady_gpu(evidence, time, busy)
                                   : slower_without_gpu(evidence, time);
  cause.is_timed_by_checks = true;
  return cause;
}

/// Noise that leaves a check undecided does not make up a line that the baseline never ran.
std::optional<Cause> in_new_lines(const Evidence& evidence) {
  const double added = evidence.origins() != nullptr ? time_of_new_lines(*evidence.origins()) : 0;
  const double time = std::min(added, evidence.alarming_time());
  if (time <= 0) {
    return std::nullopt;
  }
  Cause cause = slower_host(time, evidence);
  cause.headline = "New host code takes time.";
  cause.evidence = {"The baseline spent no time at those lines."};
  cause.is_timed_by_checks = true;
  cause.likely = true;
  cause.standing = Standing::by_elimination;
  return cause;
}

/// In a loop that keeps a pace, a range can fail its budget and leave the window as it was.
std::optional<Cause> within_a_range(const Evidence& evidence) {
  for (const Check& check : evidence.checks()) {
    const Budget& budget = check.budget;
    if (check.verdict != Verdict::regressed || budget.scope.kind != Scope::Kind::range ||
        !budget.metric.starts_with("wall_time")) {
      continue;
    }
    const double time =
        evidence.sum({subjects::k_range}, replace_all(budget.scope.pattern, "*", "#")).rise();
    if (time >
        2 * std::max({evidence.added_time(), evidence.metric("gpu_busy_time").rise(), 0.0})) {
      Cause cause = slower_host(time, evidence);
      cause.headline = "Host code takes longer, though the window does not show it.";
      cause.evidence = {movement_of(check)};
      cause.is_absorbed = true;
      cause.standing = Standing::by_elimination;
      return cause;
    }
  }
  return std::nullopt;
}

std::optional<Cause> find_host_slowdown(const Evidence& evidence) {
  const Query behind =
      idle_while({IdleCause::loading, IdleCause::launch, IdleCause::os, IdleCause::host,
                  IdleCause::autotuning, IdleCause::garbage_collection, IdleCause::file_io});
  const double time =
      evidence.has_gpu() ? evidence.sum(behind).rise() : evidence.metric("wall_time").rise();
  const bool has_failed = has_failed_on_the_clock(evidence);
  const double usual = k_least_host_slowdown * evidence.length_before();
  // Idle time that only took the place of work that went is no slowdown.
  if (std::min(time, evidence.added_time()) <=
      (has_failed ? std::min(usual, evidence.alarming_time() / 2) : usual)) {
    if (std::optional<Cause> cause = within_a_range(evidence)) {
      return cause;
    }
    return has_failed ? nowhere_else(evidence) : in_new_lines(evidence);
  }
  Cause cause =
      evidence.has_gpu() ? starved_gpu(evidence, time) : slower_without_gpu(evidence, time);
  add_what_samples_show(cause, evidence);
  return cause;
}

}  // namespace

Rule host_slowdown() {
  return {.name = "host_slowdown",
          .summary = "Host code takes longer",
          .details =
              "No other rule explains the added time. The finding names the range, the operator, "
              "and whether the program is blocked or computing, where those are known.",
          .metrics = {"cpu_time"},
          .find = find_host_slowdown};
}

}  // namespace perfgate::diagnosis
