#include "framework/pipeline/bless.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/gate/baseline_changes.hpp"
#include "framework/gate/judge.hpp"
#include "framework/model/masking.hpp"
#include "framework/pipeline/explained_kernels.hpp"
#include "framework/pipeline/measuring_loop.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "reporters/check_text.hpp"

namespace perfgate {
namespace {

void require_no_older(const Measurement& measurement, const Measurement& baseline,
                      const Path& file) {
  if (std::tie(measurement.date, measurement.millisecond) <
      std::tie(baseline.date, baseline.millisecond)) {
    throw Error(
        file.string(),
        fmt::format("this baseline was measured at {}, after the run to bless ({})", baseline.date,
                    measurement.date),
        "measure again with 'perfgate bless SUITE'; to go back on purpose, remove this file "
        "first");
  }
}

Blessing bless_one(const Measurement& measurement, Measured measured, const BaselineStore& store) {
  if (measurement.problem) {
    return {.summary = describe_changes(nullptr, measurement)};
  }
  std::optional<Measurement> old;
  std::vector<std::string> notes;
  try {
    old = store.load(measurement);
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
    require_no_older(measurement, *old, store.file_for(measurement));
  }
  if (old) {
    notes = describe_departures(*old, measurement);
  }
  if (measurement.stopped_early) {
    notes.push_back(fmt::format(
        "This run stopped early, after {}, and a short baseline makes later gates longer and less "
        "sure. For a full one, give 'perfgate bless' the suite, or 'perfgate run' the flag --full.",
        counted(measurement.runs + measurement.light_runs, "run")));
  }
  if (!measurement.why_unexplained.empty()) {
    notes.push_back(fmt::format("The baseline has no counters: {}.", measurement.why_unexplained));
  }
  if (!measurement.why_no_origins.empty()) {
    notes.push_back(fmt::format("The baseline has no origins, so findings will name no line: {}.",
                                measurement.why_no_origins));
  }
  store.save(measurement);
  Blessing blessing{store.file_for(measurement).string(),
                    describe_changes(old ? &*old : nullptr, measurement)};
  blessing.summary.notes = notes;
  return blessing;
}

}  // namespace

Measurement vetted_for_blessing(Measurement measurement, const Workload& workload) {
  for (Record& record : measurement.records) {
    for (auto& [quantity, series] : record.figures) {
      series.light = measurement.light_runs > 0 ? series.light : std::nullopt;
    }
  }
  if (measurement.problem) {
    return measurement;
  }
  const Diff itself(&measurement, measurement);
  measurement.budgeted = budgeted_figures(check_budgets(workload.budgets, itself, {}));
  for (const Check& check : check_budgets(workload.budgets, {nullptr, measurement}, {})) {
    if (check.budget.gate && check.verdict == Verdict::invalid) {
      const Place& place = check.budget.place;
      measurement.problem =
          Problem{fmt::format("{} was not measured: {}", check_name(check), check.note),
                  place.file.empty() ? "" : "mend or remove the budget at " + to_string(place)};
      break;
    }
  }
  return measurement;
}

std::vector<Measurement> measure_for_blessing(const std::vector<Workload>& workloads,
                                              const Path& out, const Progress& progress) {
  const OutputFolder folder(
      out, [&](std::string_view step) { progress(workloads.at(0), step); },
      OutputFolder::Writes::only_runs);
  std::vector<Measurement> measurements;
  measurements.reserve(workloads.size());
  for (const Workload& workload : workloads) {
    Collector collector(workload, out, progress);
    // Held against itself, it has the checks that it will have as a baseline.
    measure(collector, {&collector.so_far()}, {}, Stop::at_max_or_invalid);
    if (!vetted_for_blessing(collector.so_far(), workload).problem) {
      collector.explain(heaviest_kernels(collector.so_far()));
      collector.locate(nullptr);
    }
    measurements.push_back(vetted_for_blessing(collector.so_far(), workload));
  }
  folder.write_measurements(measurements);
  return measurements;
}

std::vector<Measurement> earlier_measurements(const Path& out, const Path& from,
                                              const Selection& selection) {
  std::vector<Measurement> measurements =
      from.empty() ? read_measurements(out) : read_artifacts(from);
  std::vector<Title> titles;
  std::set<std::vector<std::string>> keys;
  for (const Measurement& measurement : measurements) {
    titles.push_back({measurement.suite, measurement.workload});
    if (!keys.insert({measurement.suite, measurement.workload, measurement.gpu}).second) {
      throw Error(
          (from.empty() ? out : from).string(),
          fmt::format("'{}' was measured twice on {}", titles.back().text(), measurement.gpu),
          "name the folder of the one run to bless");
    }
  }
  selection.check_against(titles);
  std::erase_if(measurements, [&](const Measurement& measurement) {
    return !selection.includes({measurement.suite, measurement.workload});
  });
  return measurements;
}

std::vector<Blessing> bless(std::vector<Measurement> measurements, Measured measured,
                            const BaselineStore& store, const std::string& reason,
                            const OnWait& on_wait) {
  if (!std::ranges::all_of(measurements, [](const Measurement& measurement) {
        return measurement.problem.has_value();
      })) {
    make_writable_folder(store.folder());
  }
  const FolderLock lock = wait_for_folder(store.folder(), FolderLock::Use::write, on_wait);
  const Secrets secrets;
  std::vector<Blessing> blessings;
  for (Measurement& measurement : measurements) {
    measurement.reason = reason;
    mask_secrets(measurement, secrets);
    try {
      blessings.push_back(bless_one(measurement, measured, store));
    } catch (const Error& error) {
      measurement.problem = problem_from(error);
      blessings.push_back(bless_one(measurement, measured, store));
    }
  }
  return blessings;
}

}  // namespace perfgate
