#include "framework/trace/data_loaders.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/trace/hook_marks.hpp"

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
      if (const auto process = parse_digits<ProcessId>(number)) {
        loader.workers.emplace(loader.workers.size(), std::set{*process});
      }
    }
  }
  return loader;
}

/// PyTorch's profiler tells only whether there are workers.
WaitedLoader loader_named(std::string_view range_name) {
  const bool alone = range_name.find("SingleProcessDataLoaderIter") != std::string_view::npos;
  return parse_loader(alone ? "num_workers=0" : "");
}

std::optional<double> busy_share(const WaitedLoader& loader, const TraceView& window) {
  OpenTimes fetches = open_times(spans_of(*window.trace, SpanKind::data_fetch));
  Nanos busy{};
  bool recorded = false;
  for (const auto& [place, processes] : loader.workers) {
    std::vector<Interval> times;
    for (const ProcessId process : processes) {
      std::ranges::copy(fetches[process].parts(), std::back_inserter(times));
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

std::optional<LoaderSummary> summarise_loader(const TraceView& window) {
  const Trace& trace = *window.trace;
  const HookMarks marks(trace, "DataLoader ");
  // By process, mark and name.
  std::map<std::tuple<ProcessId, NameId, NameId>, Nanos> waits;
  for (const Span& range : spans_of(trace, SpanKind::data_wait)) {
    if (window.owns(range.process, range.time.start)) {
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
