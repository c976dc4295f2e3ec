#include "framework/formats/survey_json.hpp"

#include "framework/base/workflow_commands.hpp"
#include "framework/formats/json.hpp"

namespace perfgate {
namespace {

Json names_of_figure(const WorkloadHistory& workload, const FigureHistory& figure) {
  return {{"suite", workload.suite},
          {"workload", workload.name},
          {"gpu", workload.gpu},
          {"metric", figure.budget.metric},
          {"scope", to_string(figure.budget.scope)},
          {"unit", k_unit_names.of(figure.unit)}};
}

Json change_entry(const Survey& survey, const WorkloadHistory& workload, const ChangePoint& point,
                  const ChangePoint::Part& part) {
  const Move& move = workload.move_of(part);
  Json entry = names_of_figure(workload, workload.figures[part.figure]);
  entry["kind"] = move.is_gradual ? "drift" : "step";
  entry["commit"] = survey.commits[move.at].id;
  entry["change"] =
      move.before != 0 ? Json((move.after - move.before) / std::abs(move.before)) : Json();
  entry["before"] = json_number(move.before);
  entry["after"] = json_number(move.after);
  entry["worse"] = move.is_worse;
  entry["range"] = {survey.commits[move.leaves].id, survey.commits[move.arrives].id};
  entry["cause"] = point.trigger ? Json(k_trigger_names.of(*point.trigger)) : Json();
  entry["differences"] = Json::array();
  for (const auto& [what, before, after] : point.differences) {
    entry["differences"].push_back({{"what", what}, {"baseline", before}, {"current", after}});
  }
  entry["findings"] = Json::array();
  for (const Finding& finding : point.findings) {
    entry["findings"].push_back({{"rule", finding.rule}, {"summary", finding.summary}});
  }
  return entry;
}

Json level_entry(const Survey& survey, const WorkloadHistory& workload,
                 const FigureHistory& figure) {
  Json entry = names_of_figure(workload, figure);
  entry["level"] = json_number(figure.level);
  entry["since"] =
      survey.commits[figure.moves.empty() ? figure.commits.front() : figure.moves.back().at].id;
  entry["latest"] = json_number(figure.values.back());
  entry["baseline"] = json_number(figure.baseline);
  entry["standing"] = k_verdict_names.of(figure.standing);
  entry["runs"] = figure.values.size();
  return entry;
}

}  // namespace

std::string format_survey(const Survey& survey) {
  Json changes = Json::array();
  Json levels = Json::array();
  for (const WorkloadHistory& workload : survey.workloads) {
    for (auto point = workload.changes.rbegin(); point != workload.changes.rend(); ++point) {
      for (const ChangePoint::Part& part : point->parts) {
        changes.push_back(change_entry(survey, workload, *point, part));
      }
    }
    for (const FigureHistory& figure : workload.figures) {
      levels.push_back(level_entry(survey, workload, figure));
    }
  }
  constexpr int spread_levels = 2;
  return inert_literal(format_json({{"schema", k_survey_schema},
                                    {"branch", survey.branch},
                                    {"commits", survey.recorded},
                                    {"changes", std::move(changes)},
                                    {"levels", std::move(levels)}},
                                   spread_levels));
}

}  // namespace perfgate
