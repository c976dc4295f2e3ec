#include "framework/formats/measurement_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/formats/document.hpp"
#include "framework/formats/illustration_json.hpp"
#include "framework/formats/migrations/measurement_1.hpp"
#include "framework/formats/origins_json.hpp"
#include "framework/formats/series_json.hpp"
#include "framework/formats/shared_fields.hpp"
#include "framework/system/conflicts.hpp"

namespace perfgate {

void describe(auto& field, Stored<BudgetedFigure> auto& figure) {
  field("metric", figure.metric);
  field("scope", figure.scope);
  field("value", figure.value);
}

/// All but its records, starting with what a reviewer needs.
void describe(auto& field, Stored<Measurement> auto& it) {
  field("suite", it.suite);
  field("workload", it.workload);
  field("gpu", it.gpu);
  field("reason", it.reason);
  field("date", it.date);
  field("revision", it.revision);
  field.or_default("budgeted", it.budgeted);
  field("command", it.command);
  field("env", it.env);
  field("source", it.source);
  field("window", it.window);
  field.if_set("steps_from", it.step_marker);
  field.if_set("warm_up_steps", it.warm_up_steps);
  field("environment", it.environment);
  field.or_default("suite_file", it.suite_file);
  field.or_default("definitions", it.definitions);
  field.or_default("millisecond", it.millisecond);
  field("runs", it.runs);
  field("light_runs", it.light_runs);
  field.or_default("counter_runs", it.counter_runs);
  field.or_default("counter_launches", it.counter_launches);
  field.if_set("origin_runs", it.origin_runs);
  field("stopped_early", it.stopped_early);
  field("discards", it.discards);
  field.or_default("unfinished", it.unfinished);
  field.or_default("tolerated", it.tolerated);
  field.or_default("why_unexplained", it.why_unexplained);
  field.if_set("why_no_origins", it.why_no_origins);
  field("problem", it.problem);
}

namespace {

/// Below so many levels of a measurement, everything is on one line. Blessing again then changes
/// one line for each kind of subject.
constexpr int k_spread_levels = 2;

Json document_of(const Measurement& measurement) {
  Json json{{"schema", k_measurement_schema}};
  json.update(json_of(measurement));
  // Subjects seldom change and their figures always do, so they stand apart.
  Json subjects = Json::array();
  Json figures = Json::object();
  for (const Record& record : measurement.records) {
    const auto& [kind, name, range] = record.subject;
    Json& subject = subjects.emplace_back(Json{{"kind", kind}, {"name", name}});
    if (!range.empty()) {
      subject["range"] = range;
    }
    if (!record.facts.empty()) {
      subject["facts"] = record.facts;
    }
    Json& own = figures[kind].emplace_back(Json::object());
    for (const auto& [quantity, series] : record.figures) {
      own[quantity] = to_json(series);
    }
  }
  json["subjects"] = std::move(subjects);
  json["figures"] = std::move(figures);
  if (measurement.origins) {
    json["origins"] = to_json(*measurement.origins);
  }
  if (Json illustration = json_of(measurement.illustration); !illustration.is_null()) {
    json["illustration"] = std::move(illustration);
  }
  return json;
}

std::vector<Record> read_records(const JsonField& field, const Measurement& measurement) {
  std::map<std::string, std::vector<JsonField>> subjects_by_kind;
  for (const JsonField& subject : field["subjects"].items()) {
    subjects_by_kind[subject["kind"].text()].push_back(subject);
  }
  std::vector<Record> records;
  for (const auto& [kind, subjects] : subjects_by_kind) {
    const std::vector<JsonField> figures = field["figures"][kind].items();
    if (figures.size() != subjects.size()) {
      field["figures"][kind].reject("a list with an entry for each subject of that kind");
    }
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      Record& record = records.emplace_back(Record{{kind, subjects[i]["name"].text()}});
      const FieldReader optional{subjects[i]};
      optional.or_default("range", record.subject.range);
      optional.or_default("facts", record.facts);
      for (const std::string& quantity : figures[i].keys()) {
        read_series(figures[i][quantity], quantity, record, measurement);
      }
    }
  }
  return records;
}

void check_records(const Measurement& measurement) {
  const std::vector<Record>& records = measurement.records;
  if (const auto twice = std::ranges::adjacent_find(records, {}, &Record::subject);
      twice != records.end()) {
    throw Error("", fmt::format("it has a subject of the kind '{}' twice", twice->subject.kind));
  }
  for (const Record& kernel : measurement.all(subjects::k_kernel)) {
    if (kernel.samples(k_time).empty() || kernel.samples(k_count).empty()) {
      throw Error("", "a kernel lacks its time or count");
    }
  }
  const auto is_scope = [](const Record& record) { return scope_of(record.subject).has_value(); };
  if (!measurement.problem && std::ranges::none_of(records, is_scope)) {
    throw Error("", "it has no figures");
  }
}

Measurement read_measurement(const JsonField& field, int schema) {
  Measurement measurement;
  // The first definitions had no number.
  measurement.definitions = 1;
  read_into(field, measurement);
  // So that they can be added.
  if (std::max({measurement.runs, measurement.light_runs, measurement.counter_runs}) >
      100'000'000) {
    throw Error("", "a count of runs is above 100 million");
  }
  measurement.records = (schema == 1 ? read_records_of_schema_1 : read_records)(field, measurement);
  std::ranges::sort(measurement.records, {}, &Record::subject);
  check_records(measurement);
  if (const std::optional<JsonField> origins = field.find("origins")) {
    measurement.origins = read_origins(*origins);
  }
  FieldReader{field}.or_default("illustration", measurement.illustration);
  return measurement;
}

Measurement read_whole(const JsonField& root) {
  return read_measurement(root, root["schema"].count());
}

}  // namespace

std::string format_baseline(const Measurement& measurement) {
  return format_json(document_of(measurement), k_spread_levels);
}

Measurement parse_baseline(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{
      "baseline", k_measurement_schema,
      "restore it from version control, or replace it with 'perfgate bless'"};
  if (has_merge_conflict(text)) {
    throw Error(file.string(), "this baseline is damaged: it has unresolved merge conflicts",
                "run 'perfgate bless --resolve', which keeps the side that was measured later");
  }
  return read_document(text, file, kind, read_whole);
}

Measurement parse_recorded_run(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{"record", k_measurement_schema, "restore the file, or remove it"};
  return read_document(text, file, kind, read_whole);
}

std::string format_measurements(std::span<const Measurement> measurements) {
  Json document{{"schema", k_measurement_schema}, {"workloads", Json::array()}};
  for (const Measurement& measurement : measurements) {
    document["workloads"].push_back(document_of(measurement));
  }
  return format_json(document, 2 + k_spread_levels);
}

std::vector<Measurement> parse_measurements(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{"file of measurements", k_measurement_schema,
                              "fetch it again, or run the suite again"};
  return read_document(text, file, kind, [](const JsonField& root) {
    std::vector<Measurement> measurements;
    for (const JsonField& item : root["workloads"].items()) {
      measurements.push_back(read_measurement(item, root["schema"].count()));
    }
    return measurements;
  });
}

}  // namespace perfgate
