#include "framework/formats/report_json.hpp"

#include "framework/formats/json.hpp"
#include "framework/formats/summaries_json.hpp"

namespace perfgate {
namespace {

Json to_json(const Allowance& allowance) {
  return {{"amount", json_number(allowance.amount)}, {"relative", allowance.relative}};
}

Json to_json(const Bounds& bounds) {
  return json_numbers({bounds.low, bounds.high});
}

Json to_json(const BaselineInfo& baseline) {
  return {{"file", baseline.file}, {"revision", to_json(baseline.revision)},
          {"date", baseline.date}, {"reason", baseline.reason},
          {"runs", baseline.runs}, {"paired", baseline.paired}};
}

Json to_json(const Change& change);
Json to_json(const Check& check);
Json to_json(const Difference& difference);
Json to_json(const Finding& finding);
Json to_json(const IdleChange& idle);
Json to_json(const KernelChange& kernel);
Json to_json(const KernelDiff& diff);
Json to_json(const RankChange& rank);
Json to_json(const WorkloadReport& workload);

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? to_json(*value) : Json();
}

template <typename Value>
Json list_of(const std::vector<Value>& values) {
  Json list = Json::array();
  for (const Value& value : values) {
    list.push_back(to_json(value));
  }
  return list;
}

Json to_json(const Change& change) {
  return {{"estimate", json_number(change.estimate)},
          {"relative", change.relative},
          {"interval", or_null(change.interval)}};
}

Json to_json(const Check& check) {
  const Budget& budget = check.budget;
  return {{"metric", budget.metric},
          {"scope", to_string(budget.scope)},
          {"verdict", k_verdict_names.of(check.verdict)},
          {"undecided", check.undecided ? Json(k_undecided_names.of(*check.undecided)) : Json()},
          {"baseline", json_number(check.baseline)},
          {"current", json_number(check.current)},
          {"unit", k_unit_names.of(check.unit)},
          {"change", or_null(check.change)},
          {"note", check.note},
          {"deciding_runs", json_number(check.deciding_runs)},
          {"deciding_limit", or_null(check.deciding_limit)},
          {"budget",
           {{"max", json_number(budget.max)},
            {"min", json_number(budget.min)},
            {"max_increase", or_null(budget.max_increase)},
            {"max_decrease", or_null(budget.max_decrease)},
            {"gate", budget.gate},
            {"file", budget.place.file},
            {"line", budget.place.line},
            {"column", budget.place.column}}},
          {"run_kind", k_run_kind_names.of(check.kind)},
          {"baseline_samples", json_numbers(check.baseline_samples)},
          {"current_samples", json_numbers(check.current_samples)}};
}

Json to_json(const Difference& difference) {
  return {{"what", difference.what},
          {"baseline", difference.baseline},
          {"current", difference.current}};
}

Json to_json(const Finding& finding) {
  return {{"rule", finding.rule},           {"summary", finding.summary},
          {"headline", finding.headline},   {"evidence", finding.evidence},
          {"next_step", finding.next_step}, {"share", json_number(finding.share)},
          {"likely", finding.likely},       {"symptoms", finding.symptoms}};
}

Json to_json(const IdleChange& idle) {
  return {{"cause", k_idle_cause_names.of(idle.cause)},
          {"range", idle.range},
          {"baseline_ns", json_number(idle.baseline)},
          {"current_ns", json_number(idle.current)}};
}

Json to_json(const KernelChange& kernel) {
  return {{"change", k_kernel_change_names.of(kernel.kind)},
          {"name", kernel.name},
          {"label", kernel.label},
          {"baseline_ns", json_number(kernel.baseline_time)},
          {"current_ns", json_number(kernel.current_time)},
          {"baseline_count", json_number(kernel.baseline_count)},
          {"current_count", json_number(kernel.current_count)}};
}

Json to_json(const KernelDiff& diff) {
  return {{"changes", list_of(diff.changes)}, {"unchanged", diff.unchanged}};
}

Json to_json(const RankChange& rank) {
  Json json = perfgate::to_json(rank.seat);
  json.update({{"slowest", rank.slowest}, {"baseline", rank.baseline}, {"current", rank.current}});
  return json;
}

Json to_json(const WorkloadReport& workload) {
  return {{"suite", workload.suite},
          {"name", workload.name},
          {"gpu", workload.gpu},
          {"suite_file", workload.suite_file},
          {"outcome", k_verdict_names.of(workload.outcome)},
          {"runs", workload.runs},
          {"light_runs", workload.light_runs},
          {"counter_runs", workload.counter_runs},
          {"probe_overhead", json_number(workload.probe_overhead)},
          {"elapsed_ns", workload.elapsed.count()},
          {"problem", or_null(workload.problem)},
          {"checks", list_of(workload.checks)},
          {"findings", list_of(workload.findings)},
          {"kernel_diff", or_null(workload.kernels)},
          {"idle", list_of(workload.idle)},
          {"ranks", list_of(workload.ranks)},
          {"differences", list_of(workload.differences)},
          {"notes", workload.notes},
          {"environment", to_json(workload.environment)},
          {"baseline", or_null(workload.baseline)}};
}

}  // namespace

std::string format_report(const Report& report) {
  return format_json({{"schema", k_report_schema},
                      {"outcome", k_verdict_names.of(report.outcome)},
                      {"exit_code", static_cast<int>(exit_code(report))},
                      {"strict", report.strict},
                      {"baselines_from", report.baselines_from},
                      {"revision", to_json(report.revision)},
                      {"workloads", list_of(report.workloads)}});
}

}  // namespace perfgate
