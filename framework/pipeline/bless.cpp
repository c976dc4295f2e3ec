#include "framework/pipeline/bless.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/gate/baseline_changes.hpp"
#include "framework/model/masking.hpp"
#include "framework/pipeline/output_folder.hpp"

namespace perfgate {
namespace {

void require_no_older(const Run& run, const Run& baseline, const Path& file) {
  if (std::tie(run.date, run.millisecond) < std::tie(baseline.date, baseline.millisecond)) {
    throw Error(
        file.string(),
        fmt::format("this baseline was measured at {}, after the run to bless ({})", baseline.date,
                    run.date),
        "measure again with 'perfgate bless SUITE'; to go back on purpose, remove this file "
        "first");
  }
}

Blessing bless_one(const Run& run, Measured measured, const BaselineStore& store) {
  if (run.problem) {
    return {.summary = describe_changes(nullptr, run)};
  }
  std::optional<Run> old;
  std::vector<std::string> notes;
  try {
    old = store.load(run);
  } catch (const NewerFormat&) {
    throw;
  } catch (const LfsPointer&) {
    throw;
  } catch (const NameClash&) {
    throw;
  } catch (const Error& error) {
    // Blessing is the remedy for a damaged baseline, so that must not stand in its way.
    notes.push_back(fmt::format("The old file was of no use: {}.", error.cause()));
  }
  // A fresh run is the newest, whatever the clock of another machine said.
  if (old && measured == Measured::earlier) {
    require_no_older(run, *old, store.file_for(run));
  }
  if (old) {
    notes = describe_departures(*old, run);
  }
  if (run.stopped_early) {
    notes.push_back(fmt::format(
        "This run stopped early, after {}, and a short baseline makes later gates longer and less "
        "sure. For a full one, give 'perfgate bless' the suite, or 'perfgate run' the flag --full.",
        counted(run.runs + run.light_runs, "run")));
  }
  if (!run.why_unexplained.empty()) {
    notes.push_back(fmt::format("The baseline has no counters: {}.", run.why_unexplained));
  }
  store.save(run);
  Blessing blessing{store.file_for(run).string(), describe_changes(old ? &*old : nullptr, run)};
  blessing.summary.notes = notes;
  return blessing;
}

}  // namespace

std::vector<Run> measure_for_blessing(const std::vector<Workload>& workloads, const Path& out,
                                      const Progress& progress) {
  const OutputFolder folder(
      out, [&](std::string_view step) { progress(workloads.at(0), step); },
      OutputFolder::Writes::only_runs);
  std::vector<Run> runs;
  runs.reserve(workloads.size());
  for (const Workload& workload : workloads) {
    runs.push_back(measure_fully(workload, out, progress));
  }
  folder.write_runs(runs);
  return runs;
}

std::vector<Run> earlier_runs(const Path& out, const Path& from, const Selection& selection) {
  std::vector<Run> runs = from.empty() ? read_runs(out) : read_artifacts(from);
  std::vector<Title> titles;
  std::set<std::vector<std::string>> keys;
  for (const Run& run : runs) {
    titles.push_back({run.suite, run.workload});
    if (!keys.insert({run.suite, run.workload, run.gpu}).second) {
      throw Error((from.empty() ? out : from).string(),
                  fmt::format("'{}' was measured twice on {}", titles.back().text(), run.gpu),
                  "name the folder of the one run to bless");
    }
  }
  selection.check_against(titles);
  std::erase_if(runs,
                [&](const Run& run) { return !selection.includes({run.suite, run.workload}); });
  return runs;
}

std::vector<Blessing> bless(std::vector<Run> runs, Measured measured, const BaselineStore& store,
                            const std::string& reason, const OnWait& on_wait) {
  if (!std::ranges::all_of(runs, [](const Run& run) { return run.problem.has_value(); })) {
    make_writable_folder(store.folder());
  }
  const FolderLock lock = wait_for_folder(store.folder(), FolderLock::Use::write, on_wait);
  const Secrets secrets;
  std::vector<Blessing> blessings;
  for (Run& run : runs) {
    run.reason = reason;
    mask_secrets(run, secrets);
    try {
      blessings.push_back(bless_one(run, measured, store));
    } catch (const Error& error) {
      run.problem = problem_from(error);
      blessings.push_back(bless_one(run, measured, store));
    }
  }
  return blessings;
}

}  // namespace perfgate
