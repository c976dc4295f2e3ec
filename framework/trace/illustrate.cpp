#include "framework/trace/illustrate.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/stats/summary.hpp"
#include "framework/trace/excerpt_row.hpp"
#include "framework/trace/occurrences.hpp"
#include "framework/trace/timeline_excerpt.hpp"

namespace perfgate {
namespace {

/// The characters that an outline's names share, and the least and most for one.
constexpr std::size_t k_outline_name_room = 8000;
constexpr std::size_t k_shortest_outline_name = 16;
constexpr std::size_t k_longest_outline_name = 80;

void coarsen(Excerpt& excerpt, Nanos grain) {
  excerpt.grain = std::max(excerpt.grain, grain);
  for (Excerpt::Lane& lane : excerpt.lanes) {
    ExcerptRow row;
    for (const Excerpt::Bar& bar : lane.bars) {
      row.add(bar, grain);
    }
    lane.bars = std::move(row.bars);
  }
}

/// Gives `outline` short forms of those of `names` that its bars use.
void name_briefly(Excerpt& outline, const std::vector<std::string>& names) {
  std::map<std::uint32_t, std::uint32_t> kept;
  for (Excerpt::Lane& lane : outline.lanes) {
    for (Excerpt::Bar& bar : lane.bars) {
      const auto [entry, is_new] =
          kept.try_emplace(bar.name, static_cast<std::uint32_t>(kept.size()));
      if (is_new) {
        const std::string& name = names[bar.name];
        outline.names.push_back(bar.kind == Excerpt::Kind::kernel ? readable_name(name) : name);
      }
      bar.name = entry->second;
    }
  }
  for (std::string& name : outline.names) {
    name = ellipsize(valid_utf8(name), std::clamp(k_outline_name_room / kept.size(),
                                                  k_shortest_outline_name, k_longest_outline_name));
  }
}

Excerpt outline_of(Excerpt excerpt) {
  const std::vector<std::string> names = std::exchange(excerpt.names, {});
  for (Nanos grain = excerpt.length / static_cast<Nanos::rep>(k_most_outline_bars) + Nanos{1};
       bars_in(excerpt) > k_most_outline_bars; grain += grain / 4 + Nanos{1}) {
    coarsen(excerpt, grain);
  }
  name_briefly(excerpt, names);
  return excerpt;
}

}  // namespace

std::shared_ptr<const StepTimes> step_times_in(const TraceView& window) {
  const std::span<const Interval> steps = timed_steps(window).times;
  if (steps.empty()) {
    return nullptr;
  }
  StepTimes times{steps.size(), (steps.size() - 1) / k_most_step_points + 1};
  std::vector<double> point;
  for (std::size_t step = 0; step < times.steps; ++step) {
    point.push_back(static_cast<double>(steps[step].duration().count()));
    if (point.size() == times.stride || step + 1 == times.steps) {
      times.median.push_back(*stats::median(point));
      times.longest.push_back(std::ranges::max(point));
      point.clear();
    }
  }
  return std::make_shared<const StepTimes>(std::move(times));
}

Illustration illustrate(const TraceView& window) {
  const std::shared_ptr<const Excerpt> excerpt = excerpt_of(window);
  return {excerpt, excerpt ? std::make_shared<const Excerpt>(outline_of(*excerpt)) : nullptr,
          step_times_in(window)};
}

}  // namespace perfgate
