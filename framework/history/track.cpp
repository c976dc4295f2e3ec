#include "framework/history/track.hpp"

namespace perfgate::history {

void Track::append(TrackedRun run, std::vector<FigureSummary> measured) {
  // A shard's run may have been added both by itself and merged.
  if (!runs.empty() && runs.back().commit == run.commit && runs.back().date == run.date) {
    return;
  }
  const auto number = static_cast<int>(machine_numbers.size());
  run.machine_number = machine_numbers.try_emplace(run.machine, number).first->second;
  for (auto& [budget, value, error, over_budget] : measured) {
    TrackedFigure& figure = figures[{budget.scope, budget.metric}];
    if (!figure.runs.empty() && figure.runs.back() == runs.size()) {
      continue;
    }
    // A run that had no report knows no limits, and one without a baseline says nothing of
    // defaults.
    if (figure.runs.empty() || budget.gate || !run.baseline.empty()) {
      figure.budget = std::move(budget);
      figure.over_budget = over_budget;
    }
    figure.runs.push_back(static_cast<std::uint32_t>(runs.size()));
    figure.values.push_back(value);
    figure.errors.push_back(error);
  }
  runs.push_back(std::move(run));
}

const TrackedFigure* Track::find(const Budget& budget) const {
  const auto found = figures.find({budget.scope, budget.metric});
  return found != figures.end() ? &found->second : nullptr;
}

}  // namespace perfgate::history
