#include "framework/suite/schema.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "framework/formats/json.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/counters.hpp"
#include "framework/suite/recipe.hpp"
#include "framework/suite/settings.hpp"

// Draft 4 is the one that Taplo, and so Even Better TOML, supports in full.

namespace perfgate::suite_file {
namespace {

Json typed(const Json& type) {
  return {{"type", type}};
}

Json defined_as(const std::string& name) {
  return {{"$ref", "#/definitions/" + name}};
}

Json described(std::string_view text, const Json& schema) {
  Json result{{"description", text}};
  // Whatever stands beside a reference is ignored.
  result.update(schema.contains("$ref") ? Json{{"allOf", Json::array({schema})}} : schema);
  return result;
}

Json whole_number(int low, int high) {
  return {{"type", "integer"}, {"minimum", low}, {"maximum", high}};
}

Json list_of(const Json& item) {
  return {{"type", "array"}, {"items", item}, {"minItems", 1}};
}

/// A table with these keys, and others only if they fit `others`.
Json table_of(const Json& keys, const Json& others = false) {
  return {{"type", "object"}, {"properties", keys}, {"additionalProperties", others}};
}

Json map_of(const Json& value) {
  return table_of(Json::object(), value);
}

Json either(const Json& first, const Json& second) {
  return {{"anyOf", Json::array({first, second})}};
}

/// What `Entry::word` and `Entry::quantity` read.
Json word_schema() {
  return typed(Json::array({"string", "number", "boolean"}));
}
Json quantity_schema() {
  return {{"type", Json::array({"string", "number"})}, {"minimum", 0}};
}

Json budget_schema() {
  const auto amount = [](std::string_view text) { return described(text, quantity_schema()); };
  Json budget = table_of(
      {{"max", amount(R"(A fixed upper bound, such as "5 ms", "120 MB" or "85%")")},
       {"min", amount("A fixed lower bound")},
       {"max_increase", amount(R"(The rise allowed over the baseline, such as "2%" or "10pp")")},
       {"max_decrease", amount("The fall allowed below the baseline")},
       {"min_change", amount(R"(An amount that those two always allow, such as "20 us")")},
       {"gate", described("If false, it is reported but never decides", typed("boolean"))}});
  budget["minProperties"] = 1;
  return budget;
}

Json budgets_schema(Scope::Kind scope) {
  const Json budget = defined_as("budget");
  Json metrics = Json::object();
  for (const Metric& metric : all_metrics()) {
    if (metric.applies_to(scope)) {
      metrics[std::string(metric.name)] = described(metric.summary, budget);
    }
  }
  if (Scope{scope}.has_glob()) {
    metrics["each"] =
        described("Whether each name that matches is checked apart", typed("boolean"));
  }
  Json table = table_of(metrics);
  // Perfworks has thousands of names, all with "__". They are valid wherever one of them is.
  if (const auto counter = metric_in(scope, "smsp__inst_executed.sum");
      counter && counter->applies_to(scope)) {
    table["patternProperties"] = {{"__", budget}};
  }
  return table;
}

Json figure_schema() {
  Json figure = budget_schema();
  figure["properties"].update(
      {{"json", described("Its key in a line of JSON; by default its name", typed("string"))},
       {"regex", described("Matches it, with one group around the number", typed("string"))}});
  return figure;
}

Json benchmark_budgets_schema() {
  const Json budget = defined_as("budget");
  Json known{{"real_time", budget}, {"cpu_time", budget}, {"batch_time", budget}};
  for (const std::string_view name : k_per_call_metrics) {
    known[std::string(name)] = budget;
  }
  return table_of(known, budget);
}

Json schema_of(Shape shape) {
  const Json runs = whole_number(1, k_max_runs);
  switch (shape) {
    case Shape::text: return typed("string");

    case Shape::boolean: return typed("boolean");
    case Shape::command: return either(typed("string"), list_of(word_schema()));
    case Shape::paths: return list_of(typed("string"));
    case Shape::env: return map_of(word_schema());
    case Shape::skip_steps: return whole_number(0, Window::k_max_skip);
    case Shape::max_steps: return whole_number(1, Window::k_max_skip);
    case Shape::warmup: return whole_number(0, k_max_runs);
    case Shape::time: return quantity_schema();
    case Shape::runs: return either(runs, table_of({{"min", runs}, {"max", runs}}));
    case Shape::counters: return {{"type", "string"}, {"enum", Json::array({"explain", "off"})}};
    case Shape::launches: return whole_number(1, CounterRequest::k_max_launches);
    case Shape::source: return {{"type", "string"}, {"enum", k_source_names.all}};
    case Shape::matrix: return map_of(list_of(word_schema()));
    case Shape::budgets: return defined_as("budgets");
    case Shape::rank_budgets: return defined_as("rank_budgets");
    case Shape::kernel_scopes: return map_of(defined_as("kernel_budgets"));
    case Shape::range_scopes: return map_of(defined_as("range_budgets"));
    case Shape::module_scopes: return map_of(defined_as("module_budgets"));
    case Shape::figures: return map_of(figure_schema());
    case Shape::benchmark_scopes: break;
  }
  return map_of(defined_as("benchmark_budgets"));
}

Json top_level_schema() {
  Json keys = Json::object();
  for (const WorkloadKey& key : workload_keys()) {
    keys[std::string(key.name)] = described(
        std::string(trim(fmt::format("{}.\n{}", key.summary, key.details))), schema_of(key.shape));
  }
  Json workload = table_of(keys);
  workload["required"] = Json::array({"name"});
  keys.erase("name");
  return table_of(
      {{"name", described("The suite's name; by default the file's stem", typed("string"))},
       {"defaults", described("Settings for every workload in the file", table_of(keys))},
       {"workload", described("The things to measure", list_of(workload))}});
}

}  // namespace
}  // namespace perfgate::suite_file

namespace perfgate {

std::string suite_schema() {
  using namespace suite_file;
  Json schema{{"$schema", "http://json-schema.org/draft-04/schema#"}, {"title", "perfgate suite"}};
  schema.update(top_level_schema());
  schema["required"] = Json::array({"workload"});
  schema["definitions"] = {{"budget", budget_schema()},
                           {"budgets", budgets_schema(Scope::Kind::whole)},
                           {"rank_budgets", budgets_schema(Scope::Kind::slowest_rank)},
                           {"kernel_budgets", budgets_schema(Scope::Kind::kernel)},
                           {"range_budgets", budgets_schema(Scope::Kind::range)},
                           {"module_budgets", budgets_schema(Scope::Kind::module)},
                           {"benchmark_budgets", benchmark_budgets_schema()}};
  return format_json(schema);
}

}  // namespace perfgate
