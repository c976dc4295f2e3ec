#include "framework/formats/report_json.hpp"

#include <limits>

#include "framework/formats/document.hpp"
#include "framework/formats/illustration_json.hpp"
#include "framework/formats/shared_fields.hpp"

// These are not in an unnamed namespace, where the templates of json_fields.hpp would not look.
namespace perfgate {

/// JSON has no infinity, so it is stored as null.
constexpr double k_unbounded = std::numeric_limits<double>::infinity();

Json json_of(const Bounds& bounds) {
  return json_of(std::vector{bounds.low, bounds.high});
}

void read_into(const JsonField& field, Bounds& bounds) {
  const std::vector<JsonField> ends = field.items();
  if (ends.size() != 2) {
    field.reject("a pair of numbers");
  }
  bounds = {ends[0].is_number() ? ends[0].number() : -k_unbounded,
            ends[1].is_number() ? ends[1].number() : k_unbounded};
}

Json json_of(const Scope& scope) {
  return to_string(scope);
}

void read_into(const JsonField& field, Scope& scope) {
  const std::optional<Scope> parsed = parse_scope(field.text());
  if (!parsed) {
    field.reject("a scope");
  }
  scope = *parsed;
}

void read_into(const JsonField& field, std::vector<double>& samples) {
  samples = field.numbers();
}

void read_into(const JsonField& field, std::map<std::string, double>& figures) {
  figures = field.named_numbers();
}

void read_into(const JsonField& field, Check& check) {
  read_into<Check>(field, check);
  if (check.change && !field["change"].find("estimate")) {
    check.change->estimate = check.current < check.baseline ? -k_unbounded : k_unbounded;
  }
}

void read_into(const JsonField& field, Finding& finding) {
  read_into<Finding>(field, finding);
  if (!finding.summary.starts_with(finding.headline)) {
    field["headline"].reject("the start of its summary");
  }
}

void read_into(const JsonField& field, std::vector<StackNode>& tree) {
  read_into<StackNode>(field, tree);
  int deepest = 0;
  for (const StackNode& node : tree) {
    if (node.depth > deepest) {
      field.reject("a tree that lists each node after its parent");
    }
    deepest = node.depth + 1;
  }
}

void describe(auto& field, Stored<Allowance> auto& allowance) {
  field("amount", allowance.amount);
  field("relative", allowance.relative);
}

void describe(auto& field, Stored<Change> auto& change) {
  field.or_default("estimate", change.estimate);
  field("relative", change.relative);
  field("interval", change.interval);
}

/// Its metric and scope are stored with the check.
void describe(auto& field, Stored<Budget> auto& budget) {
  field("max", budget.max);
  field("min", budget.min);
  field("max_increase", budget.max_increase);
  field("max_decrease", budget.max_decrease);
  field("gate", budget.gate);
  field("file", budget.place.file);
  field("line", budget.place.line);
  field("column", budget.place.column);
}

void describe(auto& field, Stored<Check> auto& check) {
  field("metric", check.budget.metric);
  field("scope", check.budget.scope);
  field("verdict", check.verdict, k_verdict_names);
  field("undecided", check.undecided, k_undecided_names);
  field("baseline", check.baseline);
  field("current", check.current);
  field("unit", check.unit, k_unit_names);
  field("change", check.change);
  field("note", check.note);
  field("deciding_runs", check.deciding_runs);
  field("deciding_limit", check.deciding_limit);
  field("budget", check.budget);
  field("run_kind", check.kind, k_run_kind_names);
  field("baseline_samples", check.baseline_samples);
  field("current_samples", check.current_samples);
}

/// Of a SourceLine, or a record that extends one.
void describe_line(auto& field, auto& line) {
  field.if_set("file", line.file);
  field.if_set("line", line.line);
  field.if_set("function", line.function);
  field.if_set("text", line.text);
  field.if_set("in_library", line.in_library);
  field.if_set("in_diff", line.in_diff);
}

void describe(auto& field, Stored<SourceLine> auto& line) {
  describe_line(field, line);
}

void describe(auto& field, Stored<Site> auto& site) {
  describe_line(field, site);
  field.if_set("module", site.module);
  field.if_set("operator", site.operator_name);
  field.if_set("added_ns", site.added_time);
  field.if_set("share", site.share);
  field.if_set("summary", site.summary);
  field.if_set("shows_at", site.shows_at);
  field.if_set("changed", site.changed);
  field.if_set("callers", site.callers);
}

void describe(auto& field, Stored<StackNode> auto& node) {
  field("depth", node.depth);
  describe_line(field, node);
  field("baseline_ns", node.baseline);
  field("current_ns", node.current);
}

void describe(auto& field, Stored<StackTrees> auto& trees) {
  field("gpu", trees.gpu);
  field("host", trees.host);
}

void describe(auto& field, Stored<Finding> auto& finding) {
  field("rule", finding.rule);
  field("summary", finding.summary);
  field("headline", finding.headline);
  field("evidence", finding.evidence);
  field("next_step", finding.next_step);
  field("share", finding.share);
  field("likely", finding.likely);
  field("symptoms", finding.symptoms);
  field.or_default("sites", finding.sites);
}

void describe(auto& field, Stored<KernelChange> auto& kernel) {
  field("change", kernel.kind, k_kernel_change_names);
  field("name", kernel.name);
  field("label", kernel.label);
  field("baseline_ns", kernel.baseline_time);
  field("current_ns", kernel.current_time);
  field("baseline_count", kernel.baseline_count);
  field("current_count", kernel.current_count);
}

void describe(auto& field, Stored<KernelDiff> auto& diff) {
  field("changes", diff.changes);
  field("unchanged", diff.unchanged);
}

void describe(auto& field, Stored<IdleChange> auto& idle) {
  field("cause", idle.cause, k_idle_cause_names);
  field("range", idle.range);
  field("baseline_ns", idle.baseline);
  field("current_ns", idle.current);
}

void describe(auto& field, Stored<RankChange> auto& rank) {
  field("rank", rank.seat.rank);
  field("device", rank.seat.device);
  field.if_set("host", rank.host);
  field("slowest", rank.slowest);
  field.if_set("delay_ns", rank.delay);
  field.if_set("doing", rank.doing);
  field("baseline", rank.baseline);
  field("current", rank.current);
}

void describe(auto& field, Stored<Difference> auto& difference) {
  field("what", difference.what);
  field("baseline", difference.baseline);
  field("current", difference.current);
}

void describe(auto& field, Stored<BaselineInfo> auto& baseline) {
  field("file", baseline.file);
  field("revision", baseline.revision);
  field("date", baseline.date);
  field("reason", baseline.reason);
  field("runs", baseline.runs);
  field("paired", baseline.paired);
  field.if_set("age_commits", baseline.age_in_commits);
  field.if_set("age_days", baseline.age_in_days);
}

void describe(auto& field, Stored<LevelInfo> auto& level) {
  field("history", level.history);
  field("first_commit", level.first_commit);
  field("last_commit", level.last_commit);
  field("commits", level.commits);
  field("runs", level.runs);
}

void describe(auto& field, Stored<CheckTrend> auto& trend) {
  field("metric", trend.metric);
  field("scope", trend.scope);
  field("values", trend.values);
}

void describe(auto& field, Stored<WindowInfo> auto& window) {
  field("spec", window.spec);
  field.if_set("wall_ns", window.wall_time);
  field.if_set("steps", window.steps);
  field.if_set("steps_from", window.marker);
  field.if_set("warm_up_steps", window.warm_up_steps);
  field.if_set("baseline_steps", window.baseline_steps);
}

void describe(auto& field, Stored<WorkloadReport> auto& workload) {
  field("suite", workload.suite);
  field("name", workload.name);
  field("gpu", workload.gpu);
  field.or_default("suite_file", workload.suite_file);
  field("outcome", workload.outcome, k_verdict_names);
  field("runs", workload.runs);
  field("light_runs", workload.light_runs);
  field.or_default("counter_runs", workload.counter_runs);
  field.if_set("origin_runs", workload.origin_runs);
  field("probe_overhead", workload.probe_overhead);
  field("elapsed_ns", workload.elapsed);
  field("window", workload.window);
  field("problem", workload.problem);
  field("checks", workload.checks);
  field("findings", workload.findings);
  field.if_set("stacks", workload.stacks);
  field.if_set("why_no_origins", workload.why_no_origins);
  field("kernel_diff", workload.kernels);
  field("idle", workload.idle);
  field.or_default("ranks", workload.ranks);
  field("differences", workload.differences);
  field("notes", workload.notes);
  field("environment", workload.environment);
  field("baseline", workload.baseline);
  field.if_set("baseline_id", workload.baseline_identity);
  field.if_set("level", workload.level);
  field.if_set("trends", workload.trends);
  field.or_default("illustration", workload.illustration);
  field.or_default("baseline_illustration", workload.baseline_illustration);
}

void describe(auto& field, Stored<SkippedWorkload> auto& workload) {
  field("suite", workload.suite);
  field("name", workload.name);
  field("since", workload.since);
  field("gates", workload.gates);
}

void describe(auto& field, Stored<Report> auto& report) {
  field("outcome", report.outcome, k_verdict_names);
  field("strict", report.strict);
  field.or_default("baselines_from", report.baselines_from);
  field("revision", report.revision);
  field("workloads", report.workloads);
  field.if_set("skipped", report.skipped);
}

std::string format_report(const Report& report) {
  // The outcome's place is kept, so that it comes before the exit code.
  FieldWriter fields{{{"schema", k_report_schema},
                      {"outcome", nullptr},
                      {"exit_code", static_cast<int>(exit_code(report))}}};
  describe(fields, report);
  return format_json(fields.object);
}

Report parse_report(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{
      "report", k_report_schema,
      "use the report.json that 'perfgate run' wrote, or run the suite again"};
  return read_document(text, file, kind, [](const JsonField& root) {
    Report report;
    read_into(root, report);
    return report;
  });
}

}  // namespace perfgate
