#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <memory>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/cli/descriptors_json.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/importers/import.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/suite/recipe.hpp"
#include "reporters/export/exporter.hpp"
#include "reporters/reporter.hpp"
#include "reporters/stats/stats.hpp"

namespace perfgate::cli {
namespace {

enum class ListFormat { table, json };
constexpr EnumNames<ListFormat, 2> k_list_formats{{"table", "json"}};

struct ListFlags {
  std::string name;
  std::string format = "table";
};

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

void list_all() {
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
}

/// Text of several lines is laid out already.
void print_details(std::string_view details) {
  if (details.find('\n') == std::string_view::npos) {
    print(doc::Blocks{doc::Paragraph{std::string(details)}});
  } else {
    print(fmt::format("{}\n", details));
  }
}

void explain(const std::string& name) {
  std::vector<std::string_view> names;
  const auto print_among = [&](const auto& descriptors) {
    for (const auto& one : descriptors) {
      names.push_back(one.name);
      if (one.name == name) {
        print(fmt::format("{}: {}.\n", name, one.summary));
        print_details(trim(one.details));
        return true;
      }
    }
    return false;
  };
  if (!print_among(all_metrics()) && !print_among(diagnosis::all_rules()) &&
      !print_among(suite_file::workload_keys())) {
    throw Error("", fmt::format("'{}' is no metric, rule or key of a workload", name),
                suggest(name, names));
  }
}

}  // namespace

Action define_list(CLI::App& app) {
  const auto flags = std::make_shared<ListFlags>();
  app.add_option("NAME", flags->name, "A metric, a rule or a key of a workload to explain")
      ->type_name("");
  offer_choices(
      app.add_option("--format", flags->format,
                     "How to list them; json has the commands and keys too (default: table)"),
      k_list_formats.all)
      ->excludes("NAME");
  return [flags, &app](const Program&) {
    if (!flags->name.empty()) {
      explain(flags->name);
    } else if (choice_of("--format", flags->format, k_list_formats) == ListFormat::json) {
      print(descriptors_json(*app.get_parent()));
    } else {
      list_all();
    }
    return 0;
  };
}

}  // namespace perfgate::cli
