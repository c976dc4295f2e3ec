#include "framework/trace/pytorch_marks.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/trace/hook_marks.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

/// A loader of one process, over all its epochs.
struct WaitedLoader {
  LoaderSummary summary;
  Nanos waited{};
  /// The processes that held each worker's place: an epoch may start new ones.
  std::map<std::size_t, std::set<ProcessId>> workers;
};

/// Reads "num_workers=2 pin_memory=True workers=71,72 site=train.py:58". The site is last, as it
/// may hold spaces.
WaitedLoader parse_loader(std::string_view text) {
  constexpr std::string_view site_key = " site=";
  WaitedLoader loader;
  if (const std::size_t site = text.find(site_key); site != std::string_view::npos) {
    loader.summary.site = text.substr(site + site_key.size());
    text = text.substr(0, site);
  }
  for (const std::string_view field : split(text, ' ')) {
    const std::size_t equals = field.find('=');
    if (equals == std::string_view::npos) {
      continue;
    }
    const std::string_view value = field.substr(equals + 1);
    if (!field.starts_with("workers=")) {
      loader.summary.settings.emplace(field.substr(0, equals), value);
      continue;
    }
    for (const std::string_view number : split(value, ',')) {
      ProcessId process = 0;
      if (std::from_chars(number.begin(), number.end(), process).ec == std::errc()) {
        loader.workers.emplace(loader.workers.size(), std::set{process});
      }
    }
  }
  return loader;
}

/// PyTorch's profiler tells only whether there are workers.
WaitedLoader loader_named(std::string_view range_name) {
  const bool alone = range_name.find("#_SingleProcess") != std::string_view::npos;
  return parse_loader(alone ? "num_workers=0" : "");
}

std::optional<double> busy_share(const WaitedLoader& loader, const TraceView& window) {
  const Trace& trace = *window.trace;
  auto is_fetch = marker_filter(trace.names, Marker::data_fetch);
  std::map<ProcessId, std::vector<Interval>> fetches;
  for (const Range& range : trace.ranges) {
    if (is_fetch(range.name)) {
      fetches[range.process].push_back(range.time);
    }
  }
  Nanos busy{};
  bool recorded = false;
  for (const auto& [place, processes] : loader.workers) {
    std::vector<Interval> times;
    for (const ProcessId process : processes) {
      times.insert(times.end(), fetches[process].begin(), fetches[process].end());
    }
    recorded = recorded || !times.empty();
    busy += IntervalSet(std::move(times)).intersection(window.extent).length();
  }
  if (!recorded || window.extent.empty()) {
    return std::nullopt;
  }
  return static_cast<double>(busy.count()) / static_cast<double>(loader.workers.size()) /
         static_cast<double>(window.extent.length().count());
}

}  // namespace

Marker marker_of(std::string_view range_name) {
  if (range_name == "DataLoader.__next__" || range_name.starts_with("enumerate(DataLoader)#")) {
    return Marker::data_wait;
  }
  if (range_name == "DataLoader.fetch") {
    return Marker::data_fetch;
  }
  if (range_name == wire::k_optimizer_step || range_name.starts_with("Optimizer.step#")) {
    return Marker::optimizer_step;
  }
  if (range_name.starts_with(wire::k_profiler_step)) {
    return Marker::profiler_step;
  }
  if (range_name == "torch.compile" || range_name.ends_with(" (dynamo_timed)")) {
    return Marker::compile;
  }
  return Marker::none;
}

std::optional<LoaderSummary> summarise_loader(const TraceView& window) {
  const Trace& trace = *window.trace;
  const HookMarks marks(trace, "DataLoader ");
  auto is_wait = marker_filter(trace.names, Marker::data_wait);
  // By process, mark and name.
  std::map<std::tuple<ProcessId, NameId, NameId>, Nanos> waits;
  for (const Range& range : trace.ranges) {
    if (is_wait(range.name) && window.owns(range.process, range.time.start)) {
      waits[{range.process, marks.subject_of(range), range.name}] += range.time.duration();
    }
  }

  std::map<std::tuple<ProcessId, std::string, decltype(LoaderSummary::settings)>, WaitedLoader> all;
  for (const auto& [key, time] : waits) {
    const auto [process, mark, name] = key;
    const WaitedLoader epoch =
        mark != 0 ? parse_loader(trace.names[mark]) : loader_named(trace.names[name]);
    WaitedLoader& loader = all[{process, epoch.summary.site, epoch.summary.settings}];
    loader.summary = epoch.summary;
    loader.waited += time;
    for (const auto& [place, processes] : epoch.workers) {
      loader.workers[place].insert(processes.begin(), processes.end());
    }
  }
  const auto longest =
      std::ranges::max_element(all, {}, [](const auto& entry) { return entry.second.waited; });
  if (longest == all.end()) {
    return std::nullopt;
  }
  LoaderSummary summary = longest->second.summary;
  summary.workers_busy = busy_share(longest->second, window);
  return summary;
}

}  // namespace perfgate
