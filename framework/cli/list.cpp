#include "framework/cli/commands.hpp"
#include "framework/cli/console.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/importers/import.hpp"
#include "framework/metrics/metric.hpp"
#include "reporters/export/exporter.hpp"
#include "reporters/reporter.hpp"
#include "reporters/stats/stats.hpp"

namespace perfgate::cli {
namespace {

std::string default_budget_text(const Metric& metric) {
  if (!metric.default_budget) {
    return "";
  }
  const auto& [allowance, least, cost] = *metric.default_budget;
  return (allowance.relative ? format_relative(allowance.amount)
                             : format_difference(allowance.amount, metric.unit)) +
         (least > 0 || cost > 0 ? "*" : "");
}

doc::Text entry(std::string_view name) {
  return toned(doc::code(name), Tone::strong);
}

template <typename Descriptors>
doc::Table list_of(const char* heading, const Descriptors& descriptors) {
  doc::Table table{{doc::text_column(heading), doc::text_column("is")}};
  for (const auto& descriptor : descriptors) {
    table.rows.push_back({entry(descriptor.name), std::string(descriptor.summary)});
  }
  return table;
}

int list_all(const Program& /*none*/) {
  doc::Table metrics{{doc::text_column("metric"), doc::text_column("unit"),
                      doc::figure_column("default"), doc::text_column("meaning")}};
  for (const Metric& metric : all_metrics()) {
    metrics.rows.push_back(
        {entry(metric.name), k_unit_names.of(metric.unit), default_budget_text(metric),
         (metric.is_counter() ? "Counter: " : "") + std::string(metric.summary)});
  }
  metrics.rows.push_back({entry("UNIT__NAME.sum"), doc::Text("number"), doc::Text(),
                          doc::Text("Any Perfworks counter; 'ncu --query-metrics' lists them")});
  doc::Table reports{{doc::text_column("report"), doc::text_column("for")},
                     {{entry("report.json"), doc::Text("Scripts")}}};
  for (const Reporter& reporter : file_reporters()) {
    reports.rows.push_back({entry(reporter.file), reporter.summary});
  }
  print(doc::Blocks{
      metrics,
      doc::Caption{"* Or more, where that much costs too little time or memory to matter."},
      reports, list_of("rule", diagnosis::all_rules()), list_of("input", all_importers()),
      list_of("export", all_exporters()), list_of("stats report", all_stats_reports())});
  return 0;
}

}  // namespace

Action define_list(CLI::App& /*app*/) {
  return list_all;
}

}  // namespace perfgate::cli
