#include "framework/pipeline/history/show.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/history/mainline.hpp"
#include "framework/pipeline/baseline_age.hpp"

namespace perfgate {
namespace {

std::optional<Measurement> baseline_of(const history::Track::Name& name, const BaselineStore& store,
                                       const history::OnDamage& on_damage) {
  try {
    return store.load({.suite = name.suite, .workload = name.workload, .gpu = name.gpu});
  } catch (const Error& error) {
    on_damage(error);
    return std::nullopt;
  }
}

}  // namespace

Survey survey_history(const HistoryLocation& location, const Selection& selection,
                      const BaselineStore& store, history::Kernels kernels,
                      const history::OnDamage& on_damage) {
  const Path repository = project_root(".");
  const history::Mainline mainline = history::find_mainline(repository, location.branch);
  const history::History history({repository, location.history},
                                 first_parent_line(repository, mainline.tip), on_damage);
  if (history.tracks().empty()) {
    throw Error(
        location.history, fmt::format("there is no record here of any commit of {}", mainline.name),
        "'perfgate history add' records a run, and 'perfgate history fetch' fetches origin's "
        "records; --branch names another main branch");
  }
  std::vector<Title> titles;
  for (const auto& [name, track] : history.tracks()) {
    titles.push_back({name.suite, name.workload});
  }
  selection.check_against(titles);

  Survey survey{mainline.name, history.line()};
  std::set<std::size_t> recorded;
  for (const auto& [name, track] : history.tracks()) {
    if (!selection.includes({name.suite, name.workload})) {
      continue;
    }
    for (const history::TrackedRun& run : track.runs) {
      recorded.insert(recorded.end(), run.commit);
    }
    const std::optional<Measurement> baseline = baseline_of(name, store, on_damage);
    WorkloadHistory& workload = survey.workloads.emplace_back(
        history::survey_track(history, name, baseline ? &*baseline : nullptr, kernels));
    if (baseline) {
      workload.baseline = {store.file_for(*baseline).string(), baseline->revision, baseline->date,
                           baseline->reason};
      add_age(*workload.baseline, repository, mainline.tip, track.runs.back().date);
    }
  }
  survey.recorded = recorded.size();
  history::sort_worst_first(survey.workloads);
  return survey;
}

}  // namespace perfgate
