#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

#include "framework/formats/document.hpp"
#include "framework/formats/json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/formats/summaries_json.hpp"

namespace perfgate::report_reader {
namespace {

constexpr double k_unbounded = std::numeric_limits<double>::infinity();

template <typename Read>
auto if_present(const JsonField& parent, const std::string& key, Read read) {
  const std::optional<JsonField> field = parent.find(key);
  return field ? std::optional(std::invoke(read, *field)) : std::nullopt;
}

template <typename Read>
auto each(const JsonField& list, Read read) {
  std::vector<std::invoke_result_t<Read, const JsonField&>> values;
  for (const JsonField& item : list.items()) {
    values.push_back(std::invoke(read, item));
  }
  return values;
}

template <typename Enum, std::size_t Size>
Enum one_of(const JsonField& field, const EnumNames<Enum, Size>& names) {
  const std::optional<Enum> value = names.find(field.text());
  if (!value) {
    field.reject(fmt::format("a known name, such as '{}'", names.all[0]));
  }
  return *value;
}

Allowance allowance(const JsonField& field) {
  return {field["amount"].number(), field["relative"].flag()};
}

/// JSON has no infinity, so an open end is stored as null.
Bounds bounds(const JsonField& field) {
  const std::vector<JsonField> ends = field.items();
  if (ends.size() != 2) {
    field.reject("a pair of numbers");
  }
  return {ends[0].is_number() ? ends[0].number() : -k_unbounded,
          ends[1].is_number() ? ends[1].number() : k_unbounded};
}

/// The estimate is null if it overflowed.
Change change(const JsonField& field, const Check& check) {
  return {if_present(field, "estimate", &JsonField::number)
              .value_or(check.current < check.baseline ? -k_unbounded : k_unbounded),
          field["relative"].flag(), if_present(field, "interval", bounds)};
}

Budget budget(const JsonField& check) {
  std::optional<Scope> scope = parse_scope(check["scope"].text());
  if (!scope) {
    check["scope"].reject("a scope");
  }
  const JsonField field = check["budget"];
  return {.metric = check["metric"].text(),
          .scope = *std::move(scope),
          .max = if_present(field, "max", &JsonField::number),
          .min = if_present(field, "min", &JsonField::number),
          .max_increase = if_present(field, "max_increase", allowance),
          .max_decrease = if_present(field, "max_decrease", allowance),
          .gate = field["gate"].flag(),
          .place = {field["file"].text(), field["line"].count(), field["column"].count()}};
}

Check check(const JsonField& field) {
  Check result;
  result.budget = budget(field);
  result.unit = one_of(field["unit"], k_unit_names);
  result.verdict = one_of(field["verdict"], k_verdict_names);
  result.baseline = if_present(field, "baseline", &JsonField::number);
  result.current = if_present(field, "current", &JsonField::number);
  if (const auto moved = field.find("change")) {
    result.change = change(*moved, result);
  }
  result.baseline_samples = field["baseline_samples"].numbers();
  result.current_samples = field["current_samples"].numbers();
  result.note = field["note"].text();
  result.kind = one_of(field["run_kind"], k_run_kind_names);
  if (const auto why = field.find("undecided")) {
    result.undecided = one_of(*why, k_undecided_names);
  }
  result.deciding_runs = if_present(field, "deciding_runs", &JsonField::count);
  result.deciding_limit = if_present(field, "deciding_limit", allowance);
  return result;
}

Finding finding(const JsonField& field) {
  Finding result{.rule = field["rule"].text(),
                 .summary = field["summary"].text(),
                 .headline = field["headline"].text(),
                 .evidence = each(field["evidence"], &JsonField::text),
                 .next_step = field["next_step"].text(),
                 .share = if_present(field, "share", &JsonField::number),
                 .likely = field["likely"].flag(),
                 .symptoms = each(field["symptoms"], &JsonField::text)};
  if (!result.summary.starts_with(result.headline)) {
    field["headline"].reject("the start of its summary");
  }
  return result;
}

KernelChange kernel_change(const JsonField& field) {
  return {.kind = one_of(field["change"], k_kernel_change_names),
          .name = field["name"].text(),
          .label = field["label"].text(),
          .baseline_time = field["baseline_ns"].number(),
          .current_time = field["current_ns"].number(),
          .baseline_count = field["baseline_count"].number(),
          .current_count = field["current_count"].number()};
}

KernelDiff kernel_diff(const JsonField& field) {
  return {each(field["changes"], kernel_change), field["unchanged"].count()};
}

IdleChange idle_change(const JsonField& field) {
  return {one_of(field["cause"], k_idle_cause_names), field["range"].text(),
          field["baseline_ns"].number(), field["current_ns"].number()};
}

RankChange rank_change(const JsonField& field) {
  return {read_seat(field), field["baseline"].named_numbers(), field["current"].named_numbers(),
          field["slowest"].flag()};
}

Difference difference(const JsonField& field) {
  return {field["what"].text(), field["baseline"].text(), field["current"].text()};
}

BaselineInfo baseline_info(const JsonField& field) {
  return {field["file"].text(),  read_revision(field["revision"]),
          field["date"].text(),  field["reason"].text(),
          field["runs"].count(), field["paired"].flag()};
}

Nanos duration(const JsonField& field) {
  if (field.number() < 0 || field.number() > 9e18) {
    field.reject("a duration");
  }
  return Nanos(static_cast<std::int64_t>(field.number()));
}

WorkloadReport workload(const JsonField& field) {
  WorkloadReport result;
  result.suite = field["suite"].text();
  result.name = field["name"].text();
  result.gpu = field["gpu"].text();
  result.suite_file = if_present(field, "suite_file", &JsonField::text).value_or("");
  result.outcome = one_of(field["outcome"], k_verdict_names);
  result.runs = field["runs"].count();
  result.light_runs = field["light_runs"].count();
  result.counter_runs = if_present(field, "counter_runs", &JsonField::count).value_or(0);
  result.elapsed = duration(field["elapsed_ns"]);
  result.environment = read_environment(field["environment"]);
  result.baseline = if_present(field, "baseline", baseline_info);
  result.probe_overhead = if_present(field, "probe_overhead", &JsonField::number);
  result.problem = if_present(field, "problem", read_problem);
  result.checks = each(field["checks"], check);
  result.findings = each(field["findings"], finding);
  result.kernels = if_present(field, "kernel_diff", kernel_diff);
  result.idle = each(field["idle"], idle_change);
  std::ranges::transform(field.optional_items("ranks"), std::back_inserter(result.ranks),
                         rank_change);
  result.differences = each(field["differences"], difference);
  result.notes = each(field["notes"], &JsonField::text);
  return result;
}

}  // namespace
}  // namespace perfgate::report_reader

namespace perfgate {

Report parse_report(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{
      "report", k_report_schema,
      "use the report.json that 'perfgate run' wrote, or run the suite again"};
  return read_document(text, file, kind, [](const JsonField& root) {
    return Report{
        .outcome = report_reader::one_of(root["outcome"], k_verdict_names),
        .strict = root["strict"].flag(),
        .baselines_from =
            report_reader::if_present(root, "baselines_from", &JsonField::text).value_or(""),
        .revision = read_revision(root["revision"]),
        .workloads = report_reader::each(root["workloads"], report_reader::workload)};
  });
}

}  // namespace perfgate
