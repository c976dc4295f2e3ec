#include "framework/runner/sources/counter_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/metrics/counters.hpp"
#include "framework/model/per_name.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

/// How long the replays of one launch may take, if not the usual 120 seconds.
constexpr const char* k_counter_deadline_variable = "PERFGATE_COUNTER_DEADLINE";

/// Text that the name of every kernel which `glob` selects contains: its longest word, without the
/// number at its end that a compiler may change.
std::string telltale_of(std::string_view glob) {
  std::string words(glob);
  std::ranges::replace_if(
      words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  const std::string_view longest = std::ranges::max(split(words, ' '), {}, &std::string_view::size);
  return std::string(longest.substr(0, longest.find_last_not_of("0123456789_") + 1));
}

std::chrono::duration<double> replay_deadline() {
  const char* chosen = std::getenv(k_counter_deadline_variable);
  if (chosen == nullptr || *chosen == 0) {
    return std::chrono::seconds(120);
  }
  return at_place(k_counter_deadline_variable, [&] { return parse_duration(chosen); });
}

std::vector<Path> busy_files(const Path& spool) {
  return matching_files(spool, std::string("*") + wire::k_busy_extension);
}

bool is_overdue(const Path& busy_file) {
  std::error_code gone;
  const auto began = std::filesystem::last_write_time(busy_file, gone);
  return !gone && std::filesystem::file_time_type::clock::now() - began > replay_deadline();
}

Problem unfinished_replay(const Path& busy_file) {
  const std::string kernel = bare_name(read_file(busy_file));
  if (is_overdue(busy_file)) {
    return {
        fmt::format("profiling a launch of {} did not end within {:g} s", kernel,
                    replay_deadline().count()),
        fmt::format("a kernel that waits for another GPU or for the host cannot be replayed, so "
                    "read counters only for others, by their globs; if it is just slow, set {}",
                    k_counter_deadline_variable)};
  }
  return {fmt::format("the run ended while a launch of {} was being profiled", kernel),
          "each profiled launch saves and restores all GPU memory: raise 'timeout', or read "
          "counters for fewer kernels"};
}

}  // namespace

wire::CounterPlan plan_for(const CounterRequest& request) {
  using Planned = wire::CounterPlan::Window;
  wire::CounterPlan plan{.counters = parts_of(request.counters), .launches = request.launches};
  std::ranges::transform(request.kernels, std::back_inserter(plan.kernels), telltale_of);
  switch (request.window.kind) {
    case Window::Kind::nvtx:
      plan.window = Planned::range;
      plan.ranges = {for_fnmatch(request.window.pattern)};
      break;
    case Window::Kind::steps:
      // The probe can count only declared steps. Launches of warm-up then stand for later ones.
      plan.window = !request.window.marker || request.window.marker->is_declared() ? Planned::steps
                                                                                   : Planned::all;
      // The first step starts where the first update ends.
      plan.steps_before = request.window.skip_steps + 1;
      break;
    case Window::Kind::profiler: plan.window = Planned::profiler; break;
    case Window::Kind::all: break;
  }
  std::ranges::transform(request.ranges, std::back_inserter(plan.ranges), for_fnmatch);
  return plan;
}

void prepare_counter_run(const CounterRequest& request, const Path& spool) {
  // A mistake in it must show before the workload starts.
  replay_deadline();
  const wire::CounterPlan plan = plan_for(request);
  if (plan.ranges.size() > wire::CounterPlan::k_most_ranges) {
    throw Error(
        "",
        fmt::format(
            "counters can tell {} ranges apart, the window included, and this workload has {}",
            wire::CounterPlan::k_most_ranges, plan.ranges.size()),
        "split its budgets on counters between two workloads");
  }
  write_file(spool / wire::k_plan_file, wire::format_plan(plan));
}

bool replay_is_overdue(const Path& spool) {
  return std::ranges::any_of(busy_files(spool), is_overdue);
}

void finish_counter_run(Trace& trace, const CounterRequest& request, const Path& spool) {
  trace.captured = {Activity::counters};
  trace.counting.counters = request.counters;
  trace.counting.parts = parts_of(request.counters);
  for (const Path& file : busy_files(spool)) {
    trace.losses.insert(trace.losses.begin(), unfinished_replay(file));
  }
  // The probe goes by a part of the name, and may have profiled more than was asked for.
  PerName is_wanted(trace.names, [&](std::string_view name) {
    return request.kernels.empty() ||
           std::ranges::any_of(request.kernels, [&](const std::string& glob) {
             return glob == name || kernel_matches(glob, name);
           });
  });
  for (CountedLaunch& launch : trace.counting.launches) {
    if (!is_wanted(launch.kernel) || launch.values.size() != trace.counting.parts.size()) {
      launch.values.clear();
    }
  }
}

}  // namespace perfgate
