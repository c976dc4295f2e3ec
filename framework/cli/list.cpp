#include "framework/cli/commands.hpp"
#include "framework/cli/console.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/importers/import.hpp"
#include "framework/metrics/metric.hpp"
#include "reporters/export/exporter.hpp"
#include "reporters/reporter.hpp"
#include "reporters/stats/stats.hpp"
#include "reporters/text_table.hpp"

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

template <typename Descriptors>
std::string list_of(const char* heading, const Descriptors& descriptors) {
  TextTable table({{heading}, {"is"}});
  for (const auto& descriptor : descriptors) {
    table.add_row(
        {{std::string(descriptor.name), Tone::strong}, {std::string(descriptor.summary)}});
  }
  return "\n" + table.render(stdout_colour());
}

int list_all(const Program& /*none*/) {
  TextTable metrics({{"metric"}, {"unit"}, {"default", TextTable::Align::right}, {"meaning"}});
  for (const Metric& metric : all_metrics()) {
    metrics.add_row({{std::string(metric.name), Tone::strong},
                     {std::string(k_unit_names.of(metric.unit))},
                     {default_budget_text(metric)},
                     {(metric.is_counter() ? "Counter: " : "") + std::string(metric.summary)}});
  }
  metrics.add_row({{"UNIT__NAME.sum", Tone::strong},
                   {"number"},
                   {},
                   {"Any Perfworks counter; 'ncu --query-metrics' lists them"}});
  TextTable reports({{"report"}, {"for"}});
  reports.add_row({{"report.json", Tone::strong}, {"Scripts"}});
  for (const Reporter& reporter : file_reporters()) {
    reports.add_row({{std::string(reporter.file), Tone::strong}, {std::string(reporter.summary)}});
  }
  print(metrics.render(stdout_colour()) +
        "* Or more, where that much costs too little time or memory to matter.\n\n" +
        reports.render(stdout_colour()) + list_of("rule", diagnosis::all_rules()) +
        list_of("input", all_importers()) + list_of("export", all_exporters()) +
        list_of("stats report", all_stats_reports()));
  return 0;
}

}  // namespace

Subcommand list_command() {
  return {"list", "List the metrics, rules and formats",
          [](CLI::App&) -> Action { return list_all; }};
}

}  // namespace perfgate::cli
