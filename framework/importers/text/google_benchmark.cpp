#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/importers/text/benchmark_json.hpp"
#include "framework/importers/text/google_benchmark_lines.hpp"
#include "framework/importers/text/importers.hpp"
#include "framework/stats/summary.hpp"

namespace perfgate {
namespace {

using Values = std::map<std::string, double>;

/// Any other number in a row is a time or a counter.
constexpr auto k_bookkeeping =
    std::to_array<std::string_view>({"family_index", "per_family_instance_index", "repetitions",
                                     "repetition_index", "threads", "iterations"});

/// The rows of one benchmark.
struct Rows {
  std::string name;
  std::vector<Values> repetitions;
  /// All there is under --benchmark_report_aggregates_only.
  std::map<std::string, JsonField> aggregates;
  std::vector<std::string> errors;
  std::optional<std::string> skip_message;
};

bool is_set(const JsonField& row, const std::string& key) {
  return row.find(key) && row[key].flag();
}

double nanoseconds_per_unit(const JsonField& row) {
  static const std::map<std::string, double> factors{
      {"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const auto factor = factors.find(text_or(row, "time_unit", "ns"));
  if (factor == factors.end()) {
    row["time_unit"].reject("ns, us, ms or s");
  }
  return factor->second;
}

Values values_of(const JsonField& row) {
  Values values;
  for (const std::string& key : row.keys()) {
    const std::optional<JsonField> field = row.find(key);
    if (field && field->is_number() && std::ranges::count(k_bookkeeping, key) == 0) {
      values[key] = field->number();
    }
  }
  for (const char* time : {"real_time", "cpu_time"}) {
    values[time] = row[time].number() * nanoseconds_per_unit(row);
    if (values[time] < 0 || values[time] > 1e18) {
      row[time].reject("a time");
    }
  }
  return values;
}

/// A row's benchmark, and which aggregate it is, if any. Files from before 2019 mark aggregates
/// only by a suffix, which an ordinary name may have too; but aggregates never come alone.
std::pair<std::string, std::string> identify(const JsonField& row,
                                             const std::set<std::string>& names) {
  const std::string name = row["name"].text();
  const std::size_t cut = std::min(name.rfind('_'), name.size());
  const std::string base = name.substr(0, cut);
  const std::string suffix = name.substr(std::min(cut + 1, name.size()));
  const auto is_among = [&](std::initializer_list<std::string_view> suffixes, const char* witness) {
    return std::ranges::count(suffixes, suffix) > 0 && names.contains(base + witness);
  };
  const bool aggregate = row.find("run_type")
                             ? row["run_type"].text() == "aggregate"
                             : is_among({"mean", "median", "stddev", "cv"}, "_stddev") ||
                                   is_among({"BigO", "RMS"}, "_RMS");
  return {text_or(row, "run_name", aggregate ? base : name),
          aggregate ? text_or(row, "aggregate_name", suffix) : ""};
}

std::vector<Rows> group_rows(const std::vector<JsonField>& rows) {
  std::set<std::string> names;
  for (const JsonField& row : rows) {
    names.insert(row["name"].text());
  }
  std::vector<Rows> groups;
  std::map<std::tuple<std::string, double, double>, std::size_t> indices;
  for (const JsonField& row : rows) {
    const auto [name, aggregate] = identify(row, names);
    // These two describe a family's complexity, not a benchmark.
    if (aggregate == "BigO" || aggregate == "RMS") {
      continue;
    }
    // Several benchmarks can be registered under one name.
    const auto index_of = [&](const char* key) { return row.find(key) ? row[key].number() : 0; };
    const auto [index, is_new] = indices.try_emplace(
        {name, index_of("family_index"), index_of("per_family_instance_index")}, groups.size());
    if (is_new) {
      groups.push_back({name});
    }
    Rows& group = groups[index->second];
    if (is_set(row, "error_occurred")) {
      group.errors.push_back(text_or(row, "error_message", ""));
    } else if (is_set(row, "skipped")) {
      group.skip_message = text_or(row, "skip_message", "");
    } else if (aggregate.empty()) {
      group.repetitions.push_back(values_of(row));
    } else {
      group.aggregates.emplace(aggregate, row);
    }
  }
  return groups;
}

/// Of the values that every repetition has.
Values medians(const std::vector<Values>& repetitions) {
  std::map<std::string, std::vector<double>> columns;
  for (const Values& repetition : repetitions) {
    for (const auto& [key, value] : repetition) {
      columns[key].push_back(value);
    }
  }
  Values result;
  for (const auto& [key, column] : columns) {
    if (column.size() == repetitions.size()) {
      result[key] = *stats::median(column);
    }
  }
  return result;
}

BenchmarkResult result_of(const Rows& rows) {
  using State = BenchmarkResult::State;
  BenchmarkResult result{.name = rows.name, .repetitions = rows.repetitions.size()};
  const bool has_median = rows.aggregates.contains("median");
  if (!rows.repetitions.empty()) {
    result.values = medians(rows.repetitions);
  } else if (has_median || rows.aggregates.contains("mean")) {
    const JsonField& row = rows.aggregates.at(has_median ? "median" : "mean");
    result.statistic =
        has_median ? BenchmarkResult::Statistic::median : BenchmarkResult::Statistic::mean;
    // In an aggregate row, "iterations" counts the repetitions, since "run_type" was added.
    result.repetitions = row.find("run_type") ? row["iterations"].count() : 0;
    result.values = values_of(row);
  } else {
    result.state = rows.errors.empty() && rows.skip_message ? State::skipped : State::failed;
    result.message =
        rows.errors.empty() ? rows.skip_message.value_or("it has no times") : rows.errors[0];
  }
  if (result.state == State::measured && !rows.errors.empty()) {
    result.message =
        fmt::format("{} failed: {}", counted(rows.errors.size(), "repetition"), rows.errors[0]);
  }
  return result;
}

void fill_from_google_benchmark(const JsonField& root, Trace& trace) {
  if (const auto context = root.find("context")) {
    trace.environment.cpu_count = context->find("num_cpus") ? (*context)["num_cpus"].count() : 0;
    trace.environment.machine = machine_fingerprint(text_or(*context, "host_name", ""));
  }
  for (const Rows& rows : group_rows(root["benchmarks"].items())) {
    trace.benchmarks.push_back(result_of(rows));
  }
}

}  // namespace

Importer google_benchmark_importer() {
  return {
      .name = "google-benchmark",
      .summary = "Google Benchmark JSON",
      .recognises =
          [](const Candidate& file) {
            return has_json_key(file.head, "mhz_per_cpu") ||
                   (has_json_key(file.head, "benchmarks") &&
                    (has_json_key(file.head, "real_time") || has_json_key(file.head, "context")));
          },
      .read =
          [](const Path& path) {
            return read_benchmark_json(
                path, {"Google Benchmark", "--benchmark_out=FILE", fill_from_google_benchmark,
                       read_google_benchmark_lines});
          }};
}

}  // namespace perfgate
