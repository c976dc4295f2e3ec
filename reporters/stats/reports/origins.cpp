#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "framework/origins/costs.hpp"
#include "framework/origins/modules.hpp"
#include "framework/origins/source_stacks.hpp"
#include "reporters/stats/reports.hpp"

namespace perfgate::tables {
namespace {

std::vector<Column> cost_columns() {
  return {{"gpu_ns", "GPU", Unit::nanoseconds},
          {"kernels", "kernels", Unit::count},
          {"syncs", "syncs", Unit::count},
          {"copies", "copies", Unit::count},
          {"waiting_ns", "waiting", Unit::nanoseconds},
          {"running_ns", "running", Unit::nanoseconds},
          {"blocked_ns", "blocked", Unit::nanoseconds}};
}

/// What the trace did not watch for stays empty.
Row cost_cells(const Costs& spent, const Trace& trace, bool is_sampled) {
  const bool has_gpu = trace.captured.has(Activity::kernels);
  const auto cell = [&](bool is_known, const char* name) {
    return is_known ? number(std::round(cost_of(spent, name))) : Cell();
  };
  return {cell(has_gpu, costs::k_gpu_time),
          cell(has_gpu, costs::k_kernel_count),
          cell(has_gpu, costs::k_syncs),
          cell(has_gpu, costs::k_copies),
          cell(has_gpu && is_sampled, costs::k_waiting),
          cell(is_sampled, costs::k_running),
          cell(is_sampled, costs::k_blocked)};
}

/// A row for each of `all` that starts with its costs, the most GPU and host time first.
template <typename Key, typename Describe>
std::vector<Row> rows_by_cost(const std::map<Key, Costs>& all, const Trace& trace,
                              Describe describe) {
  std::multimap<double, const Key*, std::greater<>> ranked;
  for (const auto& [key, spent] : all) {
    ranked.emplace(cost_of(spent, costs::k_gpu_time) + host_time_of(spent), &key);
  }
  const bool is_sampled = !host_samples_of(trace).empty();
  std::vector<Row> rows;
  rows.reserve(ranked.size());
  for (const auto& [weight, key] : ranked) {
    rows.push_back(joined(cost_cells(all.at(*key), trace, is_sampled), describe(*key)));
  }
  return rows;
}

Cell copied(const std::string& value) {
  return value.empty() ? Cell() : Cell(value);
}

}  // namespace

Table sites_table(const View& view) {
  SourceTree tree(std::filesystem::current_path(), Secrets());
  SourceStacks reader(view.trace(), tree);
  std::map<std::optional<std::uint32_t>, Costs> by_line;
  for (const auto& [context, spending] : spending_in(view.events)) {
    const Stack stack = reader.read(context);
    const std::optional<std::size_t> frame = answering_frame(stack, reader.lines());
    add_costs(by_line[frame ? std::optional(stack.lines[*frame]) : std::nullopt], spending.costs);
  }
  const auto describe = [&](const std::optional<std::uint32_t>& id) {
    const SourceLine line = id ? reader.lines()[*id] : SourceLine();
    return Row{copied(line.file), line.line > 0 ? number(line.line) : Cell(),
               Cell(id ? place_of(line) : "unknown"), copied(line.function)};
  };
  return table_of(joined(cost_columns(), {{"file", ""},
                                          {"line", "", Unit::count},
                                          {"", "line"},
                                          name_column("function", "function")}),
                  {"Source lines", "Each has what it calls in libraries, and its backward work.",
                   rows_by_cost(by_line, view.trace(), describe)});
}

Table modules_table(const View& view) {
  std::map<std::string, Costs> by_module;
  for (const auto& [context, spending] : spending_in(view.events)) {
    for (const std::string& module : modules_around(view.trace(), context)) {
      add_costs(by_module[module], spending.costs);
    }
  }
  const auto describe = [](const std::string& module) { return Row{module}; };
  return table_of(
      joined(cost_columns(), {name_column("module", "module")}),
      {"PyTorch modules", by_module.empty() ? "" : "Each has its parts, and its backward work.",
       rows_by_cost(by_module, view.trace(), describe)});
}

}  // namespace perfgate::tables
