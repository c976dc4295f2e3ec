#include "framework/trace/steps.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

std::string how_found(const View& view, const StepsByProcess& held) {
  const Steps& all = view.events.steps();
  if (!all.marker) {
    return "No steps could be trusted.";
  }
  return fmt::format("{} from {}, of which the window holds {}.",
                     counted(most_steps(all.times), "step"), to_string(*all.marker),
                     most_steps(held));
}

}  // namespace

Table steps_table(const View& view) {
  const StepsByProcess held = steps_within(view.events);
  Section section{.title = "Steps", .note = how_found(view, held)};

  // By process and place in `held`.
  std::map<ProcessId, std::vector<std::pair<std::size_t, Nanos>>> kernels;
  for (const auto& [process, steps] : held) {
    kernels[process].resize(steps.size());
  }
  for (const Kernel* kernel : view.events.kernels) {
    if (const auto own = held.find(kernel->process); own != held.end()) {
      const Nanos launched = launch_time(view.trace(), *kernel);
      const auto step = std::ranges::upper_bound(own->second, launched, {}, &Interval::end);
      if (step != own->second.end() && step->start <= launched) {
        auto& [count, time] = kernels[kernel->process][step - own->second.begin()];
        ++count;
        time += own_time(view.trace(), *kernel);
      }
    }
  }

  const Nanos origin = earliest_time(view.trace());
  const bool has_kernels = view.trace().captured.has(Activity::kernels);
  for (const auto& [process, steps] : held) {
    const std::vector<Interval>& all = view.events.steps().times.at(process);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const auto [count, time] = kernels[process][i];
      section.rows.push_back(
          {number(process),
           number(std::ranges::lower_bound(all, steps[i].end, {}, &Interval::end) - all.begin() +
                  1),
           text(k_step_marker_names.of(view.events.steps().marker->kind)),
           number(steps[i].start - origin), number(steps[i].duration()),
           has_kernels ? number(count) : Cell(), has_kernels ? number(time) : Cell()});
    }
  }
  return table_of({{"process", "process", Unit::count},
                   {"step", "step", Unit::count},
                   name_column("found_by", "found by"),
                   {"start_ns", "start", Unit::nanoseconds},
                   {"host_time_ns", "on the host", Unit::nanoseconds},
                   {"kernel_count", "kernels", Unit::count},
                   {"kernel_time_ns", "kernel time", Unit::nanoseconds}},
                  std::move(section));
}

}  // namespace perfgate::tables
