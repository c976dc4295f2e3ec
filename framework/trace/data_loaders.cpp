#include "framework/trace/data_loaders.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/trace/hook_marks.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

/// A loader of one process, over all its epochs.
struct WaitedLoader {
  LoaderSummary summary;
  ProcessId process = 0;
  /// Those in the window.
  std::vector<Interval> waits;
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

/// Those that the window waited for.
std::vector<WaitedLoader> loaders_in(const TraceView& window) {
  const Trace& trace = *window.trace;
  const HookMarks marks(trace, "DataLoader ");
  using Identity = std::pair<std::string, decltype(LoaderSummary::settings)>;
  std::map<Identity, int> ordinals;
  // By process, mark and name.
  std::map<std::tuple<ProcessId, NameId, NameId>, WaitedLoader> epochs;
  for (const Span& range : spans_of(trace, SpanKind::data_wait)) {
    const NameId mark = marks.subject_of(range);
    const auto [found, is_new] = epochs.try_emplace({range.process, mark, range.name});
    WaitedLoader& epoch = found->second;
    if (is_new) {
      epoch = mark != 0 ? parse_loader(trace.names[mark]) : loader_named(trace.names[range.name]);
      epoch.process = range.process;
      const Identity identity{epoch.summary.site, epoch.summary.settings};
      epoch.summary.ordinal = ordinals.try_emplace(identity, ordinals.size()).first->second;
    }
    if (window.owns(range.process, range.time.start)) {
      epoch.waits.push_back(range.time);
    }
  }

  std::map<std::pair<ProcessId, int>, std::size_t> places;
  std::vector<WaitedLoader> loaders;
  for (const auto& [key, epoch] : epochs) {
    if (epoch.waits.empty()) {
      continue;
    }
    const auto [place, is_new] =
        places.try_emplace({epoch.process, epoch.summary.ordinal}, loaders.size());
    WaitedLoader& loader = is_new ? loaders.emplace_back(WaitedLoader{epoch.summary, epoch.process})
                                  : loaders[place->second];
    loader.waits.insert(loader.waits.end(), epoch.waits.begin(), epoch.waits.end());
    for (const auto& [worker, processes] : epoch.workers) {
      loader.workers[worker].insert(processes.begin(), processes.end());
    }
  }
  return loaders;
}

Nanos time_waited(const WaitedLoader& loader) {
  return std::transform_reduce(loader.waits.begin(), loader.waits.end(), Nanos{}, std::plus(),
                               [](const Interval& wait) { return wait.duration(); });
}

std::size_t steps_fed(const WaitedLoader& loader, std::span<const Interval> steps) {
  std::set<const Interval*> fed;
  for (const Interval& wait : loader.waits) {
    const auto step = std::ranges::upper_bound(steps, wait.start, {}, &Interval::end);
    if (step != steps.end()) {
      fed.insert(&*step);
    }
  }
  return fed.size();
}

}  // namespace

std::optional<LoaderSummary> summarise_loader(const TraceView& window) {
  const std::vector<WaitedLoader> loaders = loaders_in(window);
  if (loaders.empty()) {
    return std::nullopt;
  }
  const WaitedLoader& longest = *std::ranges::max_element(loaders, {}, time_waited);
  LoaderSummary summary = longest.summary;
  summary.workers_busy = busy_share(longest, window);
  return summary;
}

std::size_t batches_in_steps(const TraceView& window) {
  const std::vector<WaitedLoader> loaders = loaders_in(window);
  StepsByProcess steps = loaders.empty() ? StepsByProcess() : steps_within(window);
  std::size_t most_fed = 0;
  std::size_t batches = 0;
  for (const WaitedLoader& loader : loaders) {
    if (const std::size_t fed = steps_fed(loader, steps[loader.process]); fed > most_fed) {
      most_fed = fed;
      batches = loader.waits.size();
    }
  }
  return batches;
}

}  // namespace perfgate
