#include "framework/cli/descriptors_json.hpp"

#include <CLI/CLI.hpp>

#include "framework/base/text.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/formats/json.hpp"
#include "framework/importers/import.hpp"
#include "framework/metrics/counters.hpp"
#include "framework/suite/recipe.hpp"
#include "reporters/export/exporter.hpp"
#include "reporters/stats/stats.hpp"

namespace perfgate::cli {
namespace {

/// Every descriptor's name and summary, and what `more` gives for it.
Json entries_of(const auto& descriptors, const auto& more) {
  Json entries = Json::array();
  for (const auto& descriptor : descriptors) {
    entries.push_back({{"name", descriptor.name}, {"summary", descriptor.summary}});
    entries.back().update(more(descriptor));
  }
  return entries;
}

Json entries_of(const auto& descriptors) {
  return entries_of(descriptors, [](const auto&) { return Json::object(); });
}

Json flag_json(const CLI::Option& option) {
  // CLI11 appends what validators say of themselves after a colon.
  const std::string type = option.get_type_name().substr(0, option.get_type_name().find(':'));
  return {{"name", option.get_name(false, option.nonpositional())},
          {"value", option.get_option_text().empty() ? type : option.get_option_text()},
          {"summary", option.get_description()},
          {"required", option.get_required()},
          {"repeatable", option.get_expected_max() > 1}};
}

Json command_json(const CLI::App& app) {
  Json flags = Json::array();
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_group().empty() && option != app.get_help_ptr()) {
      flags.push_back(flag_json(*option));
    }
  }
  return {{"flags", flags}, {"details", app.get_footer()}};
}

Json metric_json(const Metric& metric) {
  Json json{{"details", metric.details},
            {"unit", k_unit_names.of(metric.unit)},
            {"lacking", metric.lacking},
            {"in_ranges", metric.applies_to(Scope::Kind::range)},
            {"in_kernels", metric.applies_to(Scope::Kind::kernel)},
            {"in_modules", metric.applies_to(Scope::Kind::module)},
            {"without_gpu", metric.available_from(Source::host)}};
  if (const auto& budget = metric.default_budget) {
    json["default"] = {{"max_increase", format_allowance(budget->allowance, metric.unit)}};
    if (budget->least > 0) {
      json["default"]["min_change"] = format_value(budget->least, metric.unit);
    }
    if (budget->cost > 0) {
      json["default"]["cost_ns"] = budget->cost;
    }
  }
  if (const auto counter = find_counter(metric.name)) {
    json["counter"] = {{"part", counter->part}, {"per", counter->per}};
  }
  return json;
}

}  // namespace

std::string descriptors_json(const CLI::App& program) {
  const auto command = [&](const Subcommand& one) {
    return command_json(*program.get_subcommand(std::string(one.name)));
  };
  const auto key = [](const suite_file::WorkloadKey& one) {
    return Json{{"default", one.by_default}, {"details", trim(one.details)}};
  };
  const auto rule = [](const diagnosis::Rule& one) { return Json{{"details", one.details}}; };
  return format_json({{"schema", 1},
                      {"commands", entries_of(subcommands(), command)},
                      {"keys", entries_of(suite_file::workload_keys(), key)},
                      {"metrics", entries_of(all_metrics(), metric_json)},
                      {"rules", entries_of(diagnosis::all_rules(), rule)},
                      {"inputs", entries_of(all_importers())},
                      {"exports", entries_of(all_exporters())},
                      {"stats_reports", entries_of(all_stats_reports())}});
}

}  // namespace perfgate::cli
