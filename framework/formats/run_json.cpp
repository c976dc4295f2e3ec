#include "framework/formats/run_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/formats/document.hpp"
#include "framework/formats/json.hpp"
#include "framework/formats/summaries_json.hpp"

namespace perfgate {
namespace {

Json to_json(const Series& series) {
  Json json{{"metric", series.metric}, {"scope", to_string(series.scope)}};
  if (series.samples.empty()) {
    json["missing"] = series.missing;
  } else {
    json[series.from_counter_runs ? "counter_samples" : "samples"] = json_numbers(series.samples);
  }
  if (series.extrapolated) {
    json["extrapolated"] = true;
  }
  if (!series.remark.empty()) {
    json["remark"] = series.remark;
  }
  if (series.light) {
    json["light_samples"] = json_numbers(*series.light);
  }
  return json;
}

Json to_json(const KernelSummary& kernel) {
  const auto& [grid, block, registers, static_shared, dynamic_shared] = kernel.shape;
  Json json{{"name", kernel.name},
            {"time_ns", json_numbers(kernel.times)},
            {"count", json_numbers(kernel.counts)},
            {"grid", {grid.x, grid.y, grid.z}},
            {"block", {block.x, block.y, block.z}},
            {"registers", registers},
            {"shared_bytes", {static_shared, dynamic_shared}}};
  for (const auto& [counter, value] : kernel.counters) {
    json["counters"][counter] = json_number(value);
  }
  return json;
}

Json to_json(const Run& run) {
  Json json{{"schema", k_run_schema},
            {"suite", run.suite},
            {"workload", run.workload},
            {"gpu", run.gpu},
            {"date", run.date},
            {"reason", run.reason},
            {"revision", to_json(run.revision)},
            {"environment", to_json(run.environment)},
            {"source", run.source},
            {"window", run.window},
            {"command", run.command},
            {"env", run.env},
            {"runs", run.runs},
            {"light_runs", run.light_runs},
            {"discards", run.discards},
            {"stopped_early", run.stopped_early},
            {"series", Json::array()},
            {"kernels", Json::array()},
            {"tallies", Json::array()},
            {"loader", run.loader ? to_json(*run.loader) : Json()}};
  if (run.millisecond > 0) {
    json["millisecond"] = run.millisecond;
  }
  if (run.unfinished > 0) {
    json["unfinished"] = run.unfinished;
  }
  for (const Series& series : run.series) {
    json["series"].push_back(to_json(series));
  }
  for (const KernelSummary& kernel : run.kernels) {
    json["kernels"].push_back(to_json(kernel));
  }
  for (const Tally& tally : run.tallies) {
    json["tallies"].push_back(to_json(tally));
  }
  if (run.definitions > 1) {
    json["definitions"] = run.definitions;
  }
  if (!run.suite_file.empty()) {
    json["suite_file"] = run.suite_file;
  }
  if (run.counter_runs > 0) {
    json["counter_runs"] = run.counter_runs;
    json["counter_launches"] = run.counter_launches;
  }
  if (!run.tolerated.empty()) {
    json["tolerated"] = run.tolerated;
  }
  if (!run.why_unexplained.empty()) {
    json["why_unexplained"] = run.why_unexplained;
  }
  for (const RankSummary& rank : run.ranks) {
    json["ranks"].push_back(to_json(rank));
  }
  if (run.problem) {
    json["problem"] = to_json(*run.problem);
  }
  return json;
}

Series read_series(const JsonField& field, const Run& run) {
  const std::optional<Scope> scope = parse_scope(field["scope"].text());
  if (!scope) {
    field["scope"].reject("a scope");
  }
  Series series{.metric = field["metric"].text(), .scope = *scope};
  if (const auto missing = field.find("missing")) {
    series.missing = missing->text();
  } else if (const auto counted = field.find("counter_samples")) {
    series.samples = read_samples(*counted, run.counter_runs, true);
    series.from_counter_runs = true;
  } else {
    series.samples =
        read_samples(field["samples"], run.runs, scope->kind == Scope::Kind::benchmark);
  }
  if (const auto extrapolated = field.find("extrapolated")) {
    series.extrapolated = extrapolated->flag();
  }
  if (const auto remark = field.find("remark")) {
    series.remark = remark->text();
  }
  if (const auto light = field.find("light_samples")) {
    series.light = read_samples(*light, run.light_runs);
  }
  return series;
}

template <std::size_t Size>
std::array<std::uint32_t, Size> read_counts(const JsonField& field) {
  const std::vector<JsonField> items = field.items();
  if (items.size() != Size) {
    field.reject(fmt::format("a list of {} counts", Size));
  }
  std::array<std::uint32_t, Size> counts{};
  std::ranges::transform(items, counts.begin(), &JsonField::count);
  return counts;
}

Dim3 read_dimensions(const JsonField& field) {
  const auto [x, y, z] = read_counts<3>(field);
  return {x, y, z};
}

KernelSummary read_kernel(const JsonField& field, const Run& run) {
  const auto [static_shared, dynamic_shared] = read_counts<2>(field["shared_bytes"]);
  const std::optional<JsonField> counters = field.find("counters");
  return {.name = field["name"].text(),
          .times = read_samples(field["time_ns"], run.runs),
          .counts = read_samples(field["count"], run.runs),
          .shape = {read_dimensions(field["grid"]), read_dimensions(field["block"]),
                    static_cast<std::uint32_t>(field["registers"].count()), static_shared,
                    dynamic_shared},
          .counters = counters ? counters->named_numbers() : std::map<std::string, double>()};
}

/// Small enough for the counts of every kind of run to be added.
int read_run_count(const JsonField& field) {
  constexpr int most = 100'000'000;
  if (field.count() > most) {
    field.reject("a count of runs: it is above 100 million");
  }
  return field.count();
}

Run read_run(const JsonField& field) {
  Run run{.suite = field["suite"].text(),
          .workload = field["workload"].text(),
          .gpu = field["gpu"].text(),
          .revision = read_revision(field["revision"]),
          .environment = read_environment(field["environment"]),
          .source = field["source"].text(),
          .window = field["window"].text(),
          .command = field["command"].text(),
          .date = field["date"].text(),
          .reason = field["reason"].text(),
          .runs = read_run_count(field["runs"]),
          .light_runs = read_run_count(field["light_runs"]),
          .stopped_early = field["stopped_early"].flag()};
  const std::optional<JsonField> definitions = field.find("definitions");
  run.definitions = definitions ? definitions->count() : 1;
  if (const auto suite_file = field.find("suite_file")) {
    run.suite_file = suite_file->text();
  }
  if (const auto counter_runs = field.find("counter_runs")) {
    run.counter_runs = read_run_count(*counter_runs);
  }
  if (const auto launches = field.find("counter_launches")) {
    run.counter_launches = launches->count();
  }
  if (const auto millisecond = field.find("millisecond")) {
    run.millisecond = millisecond->count();
  }
  if (const auto unfinished = field.find("unfinished")) {
    run.unfinished = unfinished->count();
  }
  if (const auto tolerated = field.find("tolerated")) {
    run.tolerated = tolerated->text();
  }
  if (const auto why = field.find("why_unexplained")) {
    run.why_unexplained = why->text();
  }
  for (const std::string& name : field["env"].keys()) {
    run.env[name] = field["env"][name].text();
  }
  for (const JsonField& discard : field["discards"].items()) {
    run.discards.push_back(discard.text());
  }
  for (const JsonField& series : field["series"].items()) {
    run.series.push_back(read_series(series, run));
  }
  std::ranges::sort(run.series, {}, &Series::key);
  if (std::ranges::adjacent_find(run.series, {}, &Series::key) != run.series.end()) {
    field["series"].reject("a list with one entry for each metric and scope");
  }
  for (const JsonField& kernel : field["kernels"].items()) {
    run.kernels.push_back(read_kernel(kernel, run));
  }
  for (const JsonField& tally : field["tallies"].items()) {
    run.tallies.push_back(read_tally(tally, run.runs));
  }
  for (const JsonField& rank : field.optional_items("ranks")) {
    run.ranks.push_back(read_rank(rank));
  }
  if (const auto loader = field.find("loader")) {
    run.loader = read_loader(*loader);
  }
  if (const auto problem = field.find("problem")) {
    run.problem = read_problem(*problem);
  } else if (run.series.empty()) {
    field["series"].reject("a list of measurements");
  }
  return run;
}

}  // namespace

std::string format_run(const Run& run) {
  return format_json(to_json(run));
}

Run parse_run(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{
      "baseline", k_run_schema,
      "restore it from version control, or replace it with 'perfgate bless'"};
  return read_document(text, file, kind, read_run);
}

std::string format_runs(std::span<const Run> runs) {
  Json document{{"schema", k_run_schema}, {"workloads", Json::array()}};
  for (const Run& run : runs) {
    document["workloads"].push_back(to_json(run));
  }
  return format_json(document);
}

std::vector<Run> parse_runs(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{"file of measurements", k_run_schema,
                              "fetch it again, or run the suite again"};
  return read_document(text, file, kind, [](const JsonField& root) {
    std::vector<Run> runs;
    for (const JsonField& run : root["workloads"].items()) {
      runs.push_back(read_run(run));
    }
    return runs;
  });
}

}  // namespace perfgate
