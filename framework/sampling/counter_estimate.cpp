#include "framework/sampling/counter_estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "framework/kernels/kernel_names.hpp"

namespace perfgate {
namespace {

/// Launches that do the same work differ by less, even those that spin on a barrier.
constexpr double k_evenness = 0.05;
constexpr double k_evenness_with_caches = 0.5;

/// What launches add above and below a counter's fraction bar.
struct Terms {
  double above = 0;
  double below = 0;

  void add(const Terms& other) {
    above += other.above;
    below += other.below;
  }
};

std::optional<double> value_from(const Counter& counter, const Terms& terms) {
  if (counter.is_sum()) {
    return terms.above;
  }
  return terms.below > 0 ? std::optional(counter.scale * terms.above / terms.below) : std::nullopt;
}

/// Nothing if the trace lacks a part, or the hardware gave it no value.
std::optional<Terms> terms_of(const Counter& counter, const Counting& counting,
                              const CountedLaunch& launch) {
  const auto part = [&](std::string_view name) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(counting.parts, name) - counting.parts.begin());
    return index < launch.values.size() ? launch.values[index] : std::nullopt;
  };
  const std::optional<double> above = part(counter.part);
  const std::optional<double> below = counter.is_sum() ? 0 : part(counter.per);
  if (counter.is_averaged && below) {
    return above ? Terms{*above * *below, *below} : Terms{};
  }
  return above && below ? std::optional(Terms{*above, *below}) : std::nullopt;
}

double sum_over_launches(std::span<const KernelCounter* const> rows) {
  double sum = 0;
  for (const KernelCounter* row : rows) {
    sum += row->mean * static_cast<double>(row->launches);
  }
  // A mean of counts is rarely exact, and their sum must repeat from file to file.
  return std::abs(sum - std::round(sum)) <= 1e-14 * std::abs(sum) ? std::round(sum) : sum;
}

/// Each kernel's ratio counts as much as its sum in `weights`.
Terms weighted_terms(std::span<const KernelCounter* const> ratios,
                     std::span<const KernelCounter* const> weights) {
  std::map<std::pair<NameId, DeviceId>, double> weight_of;
  for (const KernelCounter* row : weights) {
    weight_of[{row->kernel, row->device}] += row->mean * static_cast<double>(row->launches);
  }
  Terms terms;
  for (const KernelCounter* row : ratios) {
    const double weight = weight_of[{row->kernel, row->device}];
    terms.add({row->mean * weight, weight});
  }
  return terms;
}

CounterEstimate no_estimate(std::string why) {
  return {.why_none = std::move(why)};
}

auto kind_of(const CountedLaunch& launch) {
  return std::tuple(launch.kernel, launch.device, launch.shape, launch.phase);
}

}  // namespace

double CounterEstimate::per_launch(const Counter& counter) const {
  return counter.is_sum() ? value.value() / static_cast<double>(launches) : value.value();
}

std::string CounterEstimate::remark() const {
  const auto launch_count = [](std::size_t count) {
    return format_value(static_cast<double>(count), Unit::count) +
           (count == 1 ? " launch" : " launches");
  };
  std::string text;
  if (profiled < launches) {
    text = fmt::format("extrapolated from {} of {}{}", profiled, launch_count(launches),
                       uneven ? ", of which some of one shape differ: raise counter_launches" : "");
  }
  if (left_out > 0) {
    text += fmt::format("{}without {} of kernels that wait for peers", text.empty() ? "" : "; ",
                        launch_count(left_out));
  }
  return text;
}

CounterEstimator::CounterEstimator(const Trace& trace) : trace_(&trace) {
  for (const CountedLaunch& launch : trace.counting.launches) {
    if (!launch.values.empty()) {
      profiled_[kind_of(launch)].push_back(&launch);
    }
  }
}

CounterEstimate CounterEstimator::estimate(const Counter& counter,
                                           std::span<const CountedLaunch* const> launches) const {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CounterEstimate result{.min = infinity, .max = -infinity};
  struct Group {
    std::size_t launches = 0;
    Launches profiled;
  };
  std::map<Kind, Group> groups;
  for (const CountedLaunch* launch : launches) {
    if (launch->waits_for_peers) {
      ++result.left_out;
      continue;
    }
    Group& group = groups[kind_of(*launch)];
    ++group.launches;
    if (!launch->values.empty()) {
      group.profiled.push_back(launch);
    }
  }
  if (groups.empty()) {
    return no_estimate(result.left_out > 0 ? "its kernels wait for peers, and cannot be replayed"
                                           : "no kernel was launched in it");
  }

  Terms total;
  for (const auto& [kind, group] : groups) {
    // The probe's idea of a window can differ from ours, as it does for steps of two optimizers.
    const auto elsewhere = profiled_.find(kind);
    const std::string& kernel = trace_->names[std::get<0>(kind)];
    if (elsewhere == profiled_.end()) {
      return no_estimate(
          fmt::format("no launch of {} was profiled; that takes a launch inside the counter run's "
                      "window and globs, while no graph is being captured",
                      bare_name(kernel)));
    }
    const Launches& samples = group.profiled.empty() ? elsewhere->second : group.profiled;
    Terms sum;
    double least = infinity;
    double most = -infinity;
    for (const CountedLaunch* sample : samples) {
      const std::optional<Terms> terms = terms_of(counter, trace_->counting, *sample);
      if (!terms) {
        return no_estimate(fmt::format("the GPU gave no value for {}", bare_name(kernel)));
      }
      sum.add(*terms);
      if (const std::optional<double> value = value_from(counter, *terms)) {
        least = std::min(least, *value);
        most = std::max(most, *value);
      }
    }
    // Multiplied first, so that a count which repeats gives a whole number.
    const auto scaled = [&](double part) {
      return part * static_cast<double>(group.launches) / static_cast<double>(samples.size());
    };
    total.add({scaled(sum.above), scaled(sum.below)});
    result.min = std::min(result.min, least);
    result.max = std::max(result.max, most);
    result.launches += group.launches;
    result.profiled += group.profiled.size();
    const double evenness = counter.noise == Noise::exact ? k_evenness : k_evenness_with_caches;
    result.uneven |=
        counter.is_sum() && group.profiled.size() < group.launches && most > (1 + evenness) * least;
  }
  result.value = value_from(counter, total);
  return result.value ? result : no_estimate("no launch did any of what it measures");
}

ImportedCounters::ImportedCounters(std::span<const KernelCounter* const> rows) {
  std::set<std::pair<NameId, DeviceId>> kernels;
  for (const KernelCounter* row : rows) {
    kernels.emplace(row->kernel, row->device);
    rows_[row->metric].push_back(row);
  }
  std::erase_if(rows_, [&](const auto& entry) { return entry.second.size() < kernels.size(); });
}

CounterEstimate ImportedCounters::estimate(const Counter& counter) const {
  const Rows ready = rows_of(counter.name);
  const Rows above = ready.empty() ? rows_of(counter.part) : ready;
  const Rows below = rows_of(counter.per);
  if (above.empty() || (ready.empty() && !counter.is_sum() && below.empty())) {
    return no_estimate("the log lacks it for some kernels, or for this window");
  }
  CounterEstimate result;
  for (const KernelCounter* row : above) {
    result.profiled = result.launches += row->launches;
  }
  if (counter.is_sum() || ready.empty()) {
    result.value = value_from(counter, {sum_over_launches(above), sum_over_launches(below)});
  } else if (ready.size() == 1) {
    result.value =
        ready[0]->mean / (counter.unit == Unit::fraction && ready[0]->unit == "%" ? 100 : 1);
  } else if (counter.is_averaged && !below.empty()) {
    result.value = value_from(counter, weighted_terms(ready, below));
  } else {
    return no_estimate(
        "the log has this ratio for each kernel, but not its parts; budget it for one kernel");
  }
  return result.value ? result : no_estimate("no launch did any of what it measures");
}

ImportedCounters::Rows ImportedCounters::rows_of(std::string_view metric) const {
  const auto found = rows_.find(metric);
  return found == rows_.end() ? Rows() : Rows(found->second);
}

}  // namespace perfgate
