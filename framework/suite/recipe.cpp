#include "framework/suite/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/suite/figures.hpp"
#include "framework/suite/hints.hpp"
#include "framework/suite/key_details.hpp"
#include "framework/suite/settings.hpp"

namespace perfgate::suite_file {
namespace {

// `command`, `traces` and `source` each set aside the defaults that contradict them.

void set_command(const Entry& entry, Recipe& recipe) {
  recipe.command = read_command(entry);
  recipe.traces.reset();
  if (recipe.base.source == Source::traces) {
    recipe.base.source = Source::probe;
  }
}

void set_traces(const Entry& entry, Recipe& recipe) {
  recipe.traces = entry.text(R"(write one pattern: traces = "recorded/*.sqlite")");
  recipe.command.reset();
  recipe.base.source = Source::traces;
}

void set_source(const Entry& entry, Recipe& recipe) {
  recipe.base.source = read_source(entry);
  if (recipe.base.source != Source::traces) {
    recipe.traces.reset();
  }
}

constexpr auto k_workload_keys = std::to_array<WorkloadKey>({
    {"name", Shape::text, "Unique within the suite, ignoring case; it names the baseline",
     [](auto& e, auto& r) { r.name = e.text(R"(write name = "train")"); }},
    {"command", Shape::command, "An array, which never meets a shell, or one string for sh -c",
     set_command, "", details::k_command},
    {"setup", Shape::command, "A command run once, unmeasured, such as a build",
     [](auto& e, auto& r) { r.setup = read_command(e); }, "", details::k_setup},
    {"cwd", Shape::text, "The working folder, relative to the suite file",
     [](auto& e, auto& r) { r.cwd = e.text(R"(write cwd = "../examples")"); },
     "the suite file's folder"},
    {"env", Shape::env, "Variables added to the environment",
     [](auto& e, auto& r) { read_env(e, r.env); }},
    {"paths", Shape::paths, "Globs of the files it depends on; a change to none may skip it",
     [](auto& e, auto& r) { r.paths = read_paths(e); }, "every file", details::k_paths},
    {"window", Shape::text, "The part of a run to measure: all, steps, profiler or nvtx:GLOB",
     [](auto& e, auto& r) { r.window = e.text(R"(write window = "nvtx:measure")"); },
     R"(`"all"`, or with `max_steps`, `"steps"`)", details::k_window},
    {"skip_steps", Shape::skip_steps, "The first steps, which the window steps leaves out",
     [](auto& e, auto& r) {
       r.skip_steps = {e.integer(0, Window::k_max_skip, "write skip_steps = 5"), e.key_place()};
     },
     "2, and any further warm-up", details::k_skip_steps},
    {"max_steps", Shape::max_steps, "End the program once so many steps are measured",
     [](auto& e, auto& r) {
       r.max_steps = e.integer(1, Window::k_max_skip, "write max_steps = 200");
     },
     "", details::k_max_steps},
    {"warmup", Shape::warmup, "Whole runs thrown away first",
     [](auto& e, auto& r) { r.base.warmup = e.integer(0, k_max_runs, "write warmup = 1"); }, "0"},
    {"timeout", Shape::time, "For each process, setup included: a time such as 5min, or seconds",
     [](auto& e, auto& r) { r.base.timeout = read_timeout(e); }, R"(`"10min"`)"},
    {"runs", Shape::runs, "The processes measured: a number, or min and max",
     [](auto& e, auto& r) { r.base.runs = read_measurements(e); }, "`{ min = 3, max = 15 }`",
     details::k_runs},
    {"watch_device", Shape::boolean, "Whether to discard a run on a throttled or shared GPU",
     [](auto& e, auto& r) {
       r.base.watch_device = e.boolean("write watch_device = false, without quotes");
     },
     "`true`", details::k_watch_device},
    {"locate", Shape::boolean, "Whether separate runs find the lines behind a check that fails",
     [](auto& e, auto& r) { r.base.locate = e.boolean("write locate = false, without quotes"); },
     "`true`", details::k_locate},
    {"turns", Shape::boolean, "Whether runs start together, and paired ones take turns by steps",
     [](auto& e, auto& r) { r.base.turns = e.boolean("write turns = false, without quotes"); },
     "`true`", details::k_turns},
    {"counters", Shape::counters, "With explain, hardware counters say why a kernel got slower",
     [](auto& e, auto& r) { r.base.explain = read_explain(e); }, R"(`"off"`)", details::k_counters},
    {"counter_launches", Shape::launches, "The launches profiled of each kernel and shape",
     [](auto& e, auto& r) {
       r.base.counter_launches =
           e.integer(1, CounterRequest::k_max_launches, "write counter_launches = 10");
     },
     "3", details::k_counter_launches},
    {"source", Shape::source, "Where the measurements come from", set_source, R"(`"probe"`)",
     details::k_source},
    {"traces", Shape::text, "A pattern of recorded files, one a run, in place of a command",
     set_traces, "", details::k_traces},
    {"matrix", Shape::matrix, "Makes one workload for each combination of these values",
     [](auto& e, auto& r) { r.matrix = read_matrix(e); }, "", details::k_matrix},
    {"budgets", Shape::budgets, "Budgets on the whole workload, by metric",
     [](auto& e, auto& r) { read_budgets(e, Scope::Kind::whole, r.budgets); }, "",
     details::k_budgets},
    {"slowest_rank", Shape::rank_budgets, "Budgets on the largest figure that any one rank has",
     [](auto& e, auto& r) { read_budgets(e, Scope::Kind::slowest_rank, r.budgets); }, "",
     details::k_slowest_rank},
    {"kernels", Shape::kernel_scopes, "Budgets on the kernels that match a glob",
     [](auto& e, auto& r) { read_budgets(e, Scope::Kind::kernel, r.budgets); }, "",
     details::k_kernels},
    {"ranges", Shape::range_scopes, "Budgets on work in the NVTX ranges that match a glob",
     [](auto& e, auto& r) { read_budgets(e, Scope::Kind::range, r.budgets); }, "",
     details::k_ranges},
    {"modules", Shape::module_scopes, "Budgets on the PyTorch modules that match a glob",
     [](auto& e, auto& r) { read_budgets(e, Scope::Kind::module, r.budgets); }, "",
     details::k_modules},
    {"benchmarks", Shape::benchmark_scopes, "Budgets on each benchmark that matches a glob",
     [](auto& e, auto& r) { read_budgets(e, Scope::Kind::benchmark, r.budgets); }, "",
     details::k_benchmarks},
    {"figures", Shape::figures, "Budgets on numbers that the program prints",
     [](auto& e, auto& r) { read_figures(e, r.budgets); }, "", details::k_figures},
});

/// Within one table, neither of two keys that contradict each other may win.
void check_one_origin(const std::vector<Entry>& entries) {
  const Entry* first = nullptr;
  const auto means_traces = [](const Entry& entry) {
    return entry.key() == "source" ? read_source(entry) == Source::traces : entry.key() == "traces";
  };
  for (const Entry& entry : entries) {
    if (entry.key() != "command" && entry.key() != "traces" && entry.key() != "source") {
      continue;
    }
    if (first == nullptr) {
      first = &entry;
    } else if (means_traces(*first) != means_traces(entry)) {
      fail(entry.key_place(),
           fmt::format("'{}' contradicts '{}' on line {}", entry.key(), first->key(),
                       first->key_place().line),
           R"(a workload either runs a 'command' or, with traces = "GLOB", reads recorded files)");
    }
  }
}

void read_keys(const std::vector<Entry>& entries, Recipe& recipe) {
  check_one_origin(entries);
  for (const Entry& entry : entries) {
    const auto* key = std::ranges::find(k_workload_keys, entry.key(), &WorkloadKey::name);
    if (key == k_workload_keys.end()) {
      std::array<std::string_view, k_workload_keys.size()> names;
      std::ranges::transform(k_workload_keys, names.begin(), &WorkloadKey::name);
      unknown_key(entry, names);
    }
    key->read(entry, recipe);
  }
}

}  // namespace

std::span<const WorkloadKey> workload_keys() {
  return k_workload_keys;
}

bool is_workload_key(std::string_view key) {
  return std::ranges::count(k_workload_keys, key, &WorkloadKey::name) > 0;
}

Recipe read_defaults(const Entry& table) {
  Recipe defaults;
  read_keys(table.entries("write [defaults], in single brackets"), defaults);
  if (defaults.name) {
    fail(defaults.name->place, "[defaults] cannot set 'name'",
         "name each [[workload]]; the suite's own name goes above [defaults]");
  }
  for (WrittenBudget& budget : defaults.budgets) {
    budget.inherited = true;
  }
  if (defaults.skip_steps) {
    defaults.skip_steps->inherited = true;
  }
  return defaults;
}

Recipe read_workload(const Entry& table, const Recipe& defaults) {
  Recipe recipe = defaults;
  const Place place = table.value_place();
  recipe.base.place = place;
  read_keys(table.entries("start each workload with [[workload]]"), recipe);
  if (!recipe.name) {
    fail(place, "the workload has no name", R"(add name = "..." directly under [[workload]])");
  }
  if (recipe.base.source == Source::traces && !recipe.traces) {
    fail(place,
         fmt::format(R"(workload '{}' has source = "traces" but no 'traces')", recipe.name->value),
         R"(add traces = "GLOB", which matches one file for each run)");
  }
  if (!recipe.command && !recipe.traces) {
    fail(
        place, fmt::format("workload '{}' has no command", recipe.name->value),
        R"(add command = ["program", "argument"] directly under [[workload]], or traces = "GLOB")");
  }
  return recipe;
}

}  // namespace perfgate::suite_file
