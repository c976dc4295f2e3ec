#include "framework/formats/series_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/formats/json_fields.hpp"

namespace perfgate {
namespace {

bool may_be_negative(const Subject& subject, std::string_view quantity) {
  const auto ends_it = [&](std::string_view end) { return quantity.ends_with(end); };
  return subject.kind == subjects::k_benchmark || subject.kind == subjects::k_figure ||
         std::ranges::none_of(std::array{"time", "fraction", k_time, k_count, k_bytes}, ends_it);
}

}  // namespace

Json to_json(const Series& series) {
  Json json;
  if (series.samples.empty()) {
    json["missing"] = series.missing;
  } else {
    json[series.from_counter_runs ? "counter_samples" : "samples"] = json_of(series.samples);
  }
  if (series.light) {
    json["light_samples"] = json_of(*series.light);
  }
  if (series.extrapolated) {
    json["extrapolated"] = true;
  }
  if (!series.remark.empty()) {
    json["remark"] = series.remark;
  }
  return json.size() == 1 && json.contains("samples") ? json["samples"] : json;
}

void read_series(const JsonField& field, const std::string& quantity, Record& record,
                 const Measurement& measurement) {
  const auto read = [&](const JsonField& list, RunKind kind) {
    const IfAbsent rule = if_absent(record.subject);
    const bool from_each =
        kind == RunKind::counters ? rule == IfAbsent::unmeasured : rule != IfAbsent::left_out;
    std::vector<double> samples = list.numbers();
    if (samples.empty() || (from_each && std::ssize(samples) != measurement.count(kind)) ||
        (std::ranges::min(samples) < 0 && !may_be_negative(record.subject, quantity))) {
      list.reject(fmt::format("one measurement for each of the {} runs", measurement.count(kind)));
    }
    return samples;
  };
  Series& series = record.figures[quantity];
  const RunKind usual =
      record.subject.kind == subjects::k_modules ? RunKind::origins : RunKind::traced;
  if (field.is_list()) {
    series.samples = read(field, usual);
    return;
  }
  if (const auto missing = field.find("missing")) {
    series.missing = missing->text();
  } else if (const auto counted = field.find("counter_samples")) {
    series.samples = read(*counted, RunKind::counters);
    series.from_counter_runs = true;
  } else {
    series.samples = read(field["samples"], usual);
  }
  if (const auto light = field.find("light_samples"); light && !series.samples.empty()) {
    series.light = read(*light, RunKind::light);
  }
  const FieldReader optional{field};
  optional.or_default("extrapolated", series.extrapolated);
  optional.or_default("remark", series.remark);
}

}  // namespace perfgate
