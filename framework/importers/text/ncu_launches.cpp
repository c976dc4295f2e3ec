#include "framework/importers/text/ncu_launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/text/profiler_units.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_ncu_metrics = 10'000;
constexpr std::string_view k_ncu_duration = "gpu__time_duration.sum";
constexpr std::string_view k_ncu_occupancy = "sm__warps_active.avg.pct_of_peak_sustained_active";

using Synonym = std::pair<std::string_view, std::string_view>;

/// The details page shows these labels in place of names, unless it is asked otherwise.
constexpr auto k_labels = std::to_array<Synonym>({
    {"Duration", k_ncu_duration},
    {"Elapsed Cycles", "gpc__cycles_elapsed.max"},
    {"Executed Instructions", "smsp__inst_executed.sum"},
    {"Achieved Occupancy", k_ncu_occupancy},
    {"Compute (SM) Throughput", "sm__throughput.avg.pct_of_peak_sustained_elapsed"},
    {"DRAM Throughput", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"},
    {"L1/TEX Hit Rate", "l1tex__t_sector_hit_rate.pct"},
    {"L2 Hit Rate", "lts__t_sector_hit_rate.pct"},
    {"Registers Per Thread", "launch__registers_per_thread"},
    {"Static Shared Memory Per Block", "launch__shared_mem_per_block_static"},
    {"Dynamic Shared Memory Per Block", "launch__shared_mem_per_block_dynamic"},
});

/// Our counters that ncu has ready made, as the sum of one or two of its own.
constexpr auto k_ready_made = std::to_array<std::array<std::string_view, 3>>({
    {"instructions", "sm__inst_executed.sum"},
    {"dram_bytes", "dram__bytes_read.sum", "dram__bytes_write.sum"},
    {"achieved_occupancy", k_ncu_occupancy},
    {"tensor_core_utilization", "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active"},
    {"tex_cache_hit_rate", "l1tex__t_sector_hit_rate.pct"},
    {"gld_efficiency", "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct"},
    {"gst_efficiency", "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct"},
});

std::string perfworks_name(std::string_view name) {
  if (const std::size_t open = name.rfind(" (");
      name.ends_with(')') && name.find("__", open) != std::string_view::npos) {
    return std::string(name.substr(open + 2, name.size() - open - 3));
  }
  // Names with the prefix of a sampling group, as in "SM_A.Triage.sm__", are none that we know.
  if (name.find("__") < name.find('.')) {
    return lower_case(name);
  }
  const auto* label = std::ranges::find(k_labels, name, &Synonym::first);
  return std::string(label == k_labels.end() ? name : label->second);
}

/// `rows` are those of one kernel.
void add_ready_made(std::vector<KernelCounter>& rows) {
  for (const auto& [ours, first, second] : k_ready_made) {
    const auto one = std::ranges::find(rows, first, &KernelCounter::metric);
    const auto other = std::ranges::find(rows, second, &KernelCounter::metric);
    if (one == rows.end() || (!second.empty() && other == rows.end())) {
      continue;
    }
    KernelCounter row = *one;
    row.metric = ours;
    if (!second.empty()) {
      // The extremes of two counters may be of different launches, so these are only bounds.
      row.min += other->min;
      row.max += other->max;
      row.mean += other->mean;
    }
    rows.push_back(std::move(row));
  }
}

std::uint32_t* field_of(LaunchShape& shape, std::string_view metric) {
  if (metric == "launch__registers_per_thread") {
    return &shape.registers;
  }
  if (metric == "launch__shared_mem_per_block_static") {
    return &shape.static_shared;
  }
  return metric == "launch__shared_mem_per_block_dynamic" ? &shape.dynamic_shared : nullptr;
}

}  // namespace

NcuMetric NcuMetric::of(std::string_view name, std::string_view unit) {
  const std::string_view above = unit.substr(0, unit.find('/'));
  NcuMetric metric{perfworks_name(replace_all(name, "\u00A0", " ")), std::string(above)};
  if (const std::optional<double> nanoseconds = nanoseconds_in(above)) {
    metric = {metric.name, "ns", *nanoseconds};
  } else if (const std::optional<double> bytes = bytes_in(above)) {
    metric = {metric.name, "B", *bytes};
  } else if (const std::size_t power = std::string_view("KMGT").find(above.substr(0, 1));
             above.size() > 1 && power < 4) {
    metric = {metric.name, std::string(above.substr(1)), std::pow(1e3, power + 1)};
  }
  if (above.size() < unit.size()) {
    const std::string_view below = unit.substr(above.size() + 1);
    const std::optional<double> nanoseconds = nanoseconds_in(below);
    metric.unit += nanoseconds ? "/s" : fmt::format("/{}", below);
    metric.factor *= 1e9 / nanoseconds.value_or(1e9);
  }
  return metric;
}

bool NcuMetric::is_whole() const {
  return factor == 1 && (name.ends_with(".sum") || name.ends_with(".max") ||
                         name.ends_with(" Size") || unit == "B/block");
}

void NcuLaunches::select(const std::string& key, const Launch& launch) {
  current_ = &launches_.try_emplace(key, Entry{launch}).first->second;
}

void NcuLaunches::add(const NcuMetric& metric, std::optional<Values> values) {
  const std::uint32_t id =
      metrics_.try_emplace({metric.name, metric.unit}, metrics_.size()).first->second;
  if (metrics_.size() > k_most_ncu_metrics) {
    throw Error("", "the file has more than 10,000 metrics", "collect fewer, with --metrics");
  }
  current_->seen.resize(metrics_.size());
  if (!values) {
    return;
  }
  const auto [min, max, mean] = *values;
  const double scale = metric.factor * static_cast<double>(current_->count);
  if (metric.name == k_ncu_duration) {
    set_time(metric, mean, scale);
  }
  if (current_->seen[id]) {
    return;
  }
  current_->seen[id] = true;
  if (std::uint32_t* field = field_of(current_->shape, metric.name)) {
    *field = static_cast<std::uint32_t>(std::lround(std::clamp(mean * metric.factor, 0.0, 1e9)));
  }
  const Sum first{0, min * metric.factor, max * metric.factor};
  Sum& sum = sums_.try_emplace({{current_->kernel, current_->device}, id}, first).first->second;
  sum = {sum.launches + current_->count, std::min(sum.min, first.min), std::max(sum.max, first.max),
         sum.total + mean * scale};
}

void NcuLaunches::set_time(const NcuMetric& metric, double mean, double scale) {
  if (metric.unit != "ns") {
    throw Error("",
                fmt::format("the unit of a duration is '{}', which is none of time", metric.unit));
  }
  const double total = mean * scale;
  if (total < 0 || total > 4e18) {
    throw Error("", "this duration is out of range");
  }
  if (current_->time) {
    // Two pages may round it differently.
    if (std::abs(total - static_cast<double>(current_->time->count())) > total / 100) {
      throw Error("", "this launch had another duration before, so these are several runs",
                  "keep each run in a file of its own");
    }
    return;
  }
  current_->time = Nanos(std::llround(total));
  total_time_ += total;
  // Scaled figures have two decimals, unless ncu is asked for all.
  if (metric.factor > 1 && std::abs(std::remainder(mean, 0.01)) < 1e-9) {
    rounding_ += 0.005 * scale;
  }
}

void NcuLaunches::finish_into(Trace& trace) const {
  require_fine_rounding(rounding_, total_time_, "--print-units base");
  add_counters(trace);
  if (std::ranges::any_of(metrics_,
                          [](const auto& entry) { return entry.first.first == k_ncu_duration; })) {
    add_times(trace);
  }
}

void NcuLaunches::add_counters(Trace& trace) const {
  std::map<Place, std::uint64_t> launches;
  for (const auto& [key, launch] : launches_) {
    launches[{launch.kernel, launch.device}] += launch.count;
  }
  std::vector<const std::pair<std::string, std::string>*> metrics(metrics_.size());
  for (const auto& [metric, id] : metrics_) {
    metrics[id] = &metric;
  }
  auto next = sums_.begin();
  for (const auto& [place, count] : launches) {
    std::vector<KernelCounter> rows;
    for (; next != sums_.end() && next->first.first == place; ++next) {
      const auto& [name, unit] = *metrics[next->first.second];
      if (const Sum& sum = next->second; sum.launches == count) {
        rows.push_back({place.first, place.second, name, unit, count, sum.min, sum.max,
                        sum.total / static_cast<double>(count)});
      }
    }
    // A kernel with other values is seen to lack one. One with none would vanish from sums.
    if (rows.empty() && trace.losses.empty()) {
      trace.losses.push_back(
          {"ncu has no metric for every launch of " + ellipsize(trace.names[place.first], 80),
           "check the names of the metrics, and look for errors in ncu's output"});
    }
    add_ready_made(rows);
    std::ranges::move(rows, std::back_inserter(trace.counters));
  }
  trace.captured.add(Activity::counters);
}

void NcuLaunches::add_times(Trace& trace) const {
  for (const auto& [key, launch] : launches_) {
    if (!launch.time) {
      trace.tallies.kernels.clear();
      trace.losses.push_back(
          {"ncu has no duration for a launch of " + ellipsize(trace.names[launch.kernel], 80),
           "check that the file is whole, and look for errors in ncu's output"});
      return;
    }
    trace.tallies.kernels.push_back({.name = launch.kernel,
                                     .shape = trace.shapes.intern(launch.shape),
                                     .launches = launch.count,
                                     .time = *launch.time});
  }
  trace.captured.add(Activity::tallies);
}

}  // namespace perfgate
