#include "framework/formats/bisect_json.hpp"

#include "framework/base/workflow_commands.hpp"
#include "framework/formats/document.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

Json target_entry(const BisectTarget& target) {
  return {{"suite", target.suite},
          {"workload", target.workload},
          {"metric", target.metric},
          {"scope", to_string(target.scope)},
          {"unit", k_unit_names.of(target.unit)},
          {"good", json_number(target.good)},
          {"bad", json_number(target.bad)}};
}

BisectTarget read_target(const JsonField& field) {
  const std::optional<Scope> scope = parse_scope(field["scope"].text());
  const std::optional<Unit> unit = k_unit_names.find(field["unit"].text());
  if (!scope || !unit) {
    field.reject("a figure with a scope and a unit");
  }
  return {field["suite"].text(),  field["workload"].text(), field["metric"].text(), *scope, *unit,
          field["good"].number(), field["bad"].number()};
}

BisectProgress read_progress(const JsonField& root, std::size_t commits) {
  const auto place = [&](const JsonField& field, std::size_t least, std::size_t end) {
    const auto commit = static_cast<std::size_t>(field.count());
    if (commit < least || commit >= end) {
      field.reject("a commit between the ends");
    }
    return commit;
  };
  BisectProgress progress{root["identity"].text(), read_target(root["figure"])};
  for (const JsonField& item : root["trials"].items()) {
    const std::size_t base = place(item["base"], 0, commits);
    progress.trials.push_back(
        {{base, place(item["head"], base + 1, commits)}, item["differences"].numbers()});
    if (progress.trials.back().differences.empty()) {
      item["differences"].reject("a number for each round");
    }
  }
  if (progress.trials.empty() || stats::median(progress.trials[0].differences) <= 0) {
    root["trials"].reject("a list that starts with the worsening between the ends");
  }
  for (const JsonField& item : root["skipped"].items()) {
    progress.skipped[place(item["place"], 1, commits - 1)] = item["cause"].text();
  }
  return progress;
}

}  // namespace

std::string format_bisect_progress(const BisectProgress& progress) {
  Json document{{"schema", k_bisect_schema},
                {"identity", progress.identity},
                {"figure", target_entry(progress.target.value())},
                {"trials", Json::array()},
                {"skipped", Json::array()}};
  for (const auto& [pair, differences] : progress.trials) {
    document["trials"].push_back(
        {{"base", pair.base}, {"head", pair.head}, {"differences", differences}});
  }
  for (const auto& [place, cause] : progress.skipped) {
    document["skipped"].push_back({{"place", place}, {"cause", cause}});
  }
  return format_json(document, 2);
}

std::optional<BisectProgress> parse_bisect_progress(std::string_view text, const Path& file,
                                                    const std::string& identity,
                                                    std::size_t commits) {
  constexpr DocumentKind kind{"file of a bisection", k_bisect_schema,
                              "remove it, and the bisection starts again"};
  return read_document(text, file, kind, [&](const JsonField& root) {
    return root["identity"].text() == identity ? std::optional(read_progress(root, commits))
                                               : std::nullopt;
  });
}

std::string format_bisect_result(const BisectResult& result) {
  Json document{{"schema", k_bisect_schema}};
  if (const std::optional<std::size_t> culprit = result.culprit()) {
    document["commit"] = result.commits[*culprit].id;
  }
  document["candidates"] = Json::array();
  for (const std::size_t place : result.candidates) {
    document["candidates"].push_back(result.commits[place].id);
  }
  if (result.progress.target) {
    document["figure"] = target_entry(*result.progress.target);
  }
  if (result.share) {
    document["share"] = *result.share;
  }
  document["trials"] = result.progress.trials.size();
  document["skipped"] = Json::array();
  for (const auto& [place, cause] : result.progress.skipped) {
    document["skipped"].push_back({{"commit", result.commits[place].id}, {"cause", cause}});
  }
  return inert_literal(format_json(document, 2));
}

}  // namespace perfgate
