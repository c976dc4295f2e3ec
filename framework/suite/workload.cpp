#include "framework/suite/workload.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/model/node_variables.hpp"
#include "framework/suite/expander.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate::suite_file {
namespace {

/// Leaves room for an extension and a run's number within the 255 bytes of a file name.
constexpr std::size_t k_max_name_size = 200;

/// Expands the value of `key`, which must leave something.
Expansion expand_required(std::string_view key, const Text& text, const Expander& expander) {
  Expansion result = expander.expand(text);
  if (trim(result.value).empty()) {
    fail(text.place, fmt::format("'{}' is empty", key),
         trim(text.value).empty() ? "give it a value"
                                  : "give its variable a value, or a default: ${NAME:-default}");
  }
  return result;
}

std::string make_name(const Recipe& recipe, const Variables& combination,
                      const Expander& expander) {
  expand_required("name", *recipe.name, expander);
  Expansion name = expander.expand_public(*recipe.name);
  for (const Axis& axis : recipe.matrix) {
    if (!name.axes.contains(axis.name)) {
      name.value += fmt::format("-{}={}", axis.name, combination.at(axis.name));
    }
  }
  check_name(name.value, recipe.name->place);
  return name.value;
}

Command make_command(std::string_view key, const WrittenCommand& written,
                     const Expander& expander) {
  const Expansion first = expand_required(key, written.words.front(), expander);
  if (written.shell) {
    return {{"sh", "-c", first.value}, first.shown};
  }
  std::vector<std::string> argv{first.value};
  std::vector<std::string> shown{first.shown};
  for (const Text& word : std::span(written.words).subspan(1)) {
    Expansion expanded = expander.expand(word);
    argv.push_back(std::move(expanded.value));
    shown.push_back(std::move(expanded.shown));
  }
  return {std::move(argv), shell_join(shown)};
}

Path make_cwd(const Recipe& recipe, const Expander& expander) {
  if (!recipe.cwd) {
    return recipe.base.folder;
  }
  const Path cwd =
      (recipe.base.folder / expand_required("cwd", *recipe.cwd, expander).value).lexically_normal();
  return cwd.has_filename() ? cwd : cwd.parent_path();
}

Window make_window(const Text& text, Source source, const Expander& expander) {
  const std::string spelling = expander.expand_public(text).value;
  Window window = parse_at(text.place, [&] { return parse_window(spelling); });
  if (window.kind == Window::Kind::profiler && source == Source::host) {
    fail(text.place, R"(a host workload cannot see the CUDA calls that open window "profiler")",
         R"(give it window = "all" or "nvtx:GLOB", or source = "probe")");
  }
  return window;
}

/// The expander hides what a variable brings; this catches what is written out or pieced together.
void mask_copies(Workload& workload, Secrets secrets) {
  for (const auto& [name, setting] : workload.env) {
    if (looks_secret(name)) {
      secrets.add(name, setting.value);
    }
  }
  workload.command.shown = secrets.masked(workload.command.shown);
  if (workload.setup) {
    workload.setup->shown = secrets.masked(workload.setup->shown);
  }
  for (auto& [name, setting] : workload.env) {
    setting.shown = secrets.masked(setting.shown);
  }
}

}  // namespace

void check_name(const std::string& name, const Place& place) {
  if (trim(name).empty()) {
    fail(place, "'name' is empty", "give it a value");
  }
  if (printable(name) != name || name.find_first_of("\t\n") != std::string::npos) {
    fail(place, "the name holds a control character, or is not UTF-8",
         "use printable text on one line");
  }
  if (const std::size_t size = safe_file_name(name).size(); size > k_max_name_size) {
    fail(
        place,
        fmt::format("the name '{}' takes {} bytes as a file name", ellipsize(name, 40), size),
        fmt::format("shorten it to {}; each byte other than letters, digits and ._=+,- takes three",
                    k_max_name_size));
  }
}

Workload make_workload(const Recipe& recipe, const Variables& combination, Variables environment,
                       SuiteSize& size) {
  // Each run has paths of its own, so the runner fills these in.
  if (recipe.base.source == Source::file) {
    environment[k_results_variable] = fmt::format("${{{}}}", k_results_variable);
  } else {
    for (const char* name : {k_run_variable, k_prefix_variable}) {
      environment[name] = fmt::format("${{{}}}", name);
    }
  }
  const Expander expander(combination, environment, size);
  Workload workload = recipe.base;
  workload.name = make_name(recipe, combination, expander);
  for (const auto& [name, text] : recipe.env) {
    const Expansion setting = expander.expand(text);
    workload.env[name] = {setting.value, looks_secret(name) ? "(hidden)" : setting.shown};
  }
  if (recipe.command) {
    workload.command = make_command("command", *recipe.command, expander.with_env(workload.env));
  }
  if (recipe.setup) {
    workload.setup = make_command("setup", *recipe.setup, expander.with_env(workload.env));
  }
  mask_copies(workload, Secrets(environment));
  if (recipe.traces) {
    workload.traces = expand_required("traces", *recipe.traces, expander).value;
    parse_at(recipe.traces->place, [&] { check_file_pattern(workload.traces); });
  }
  if (recipe.window) {
    workload.window = make_window(*recipe.window, workload.source, expander);
  } else if (recipe.max_steps) {
    workload.window.kind = Window::Kind::steps;
  }
  workload.window.max_steps = recipe.max_steps;
  if (recipe.skip_steps && workload.window.kind == Window::Kind::steps) {
    // What the window spells out, as in "steps:skip=5", counts before a default.
    if (!recipe.skip_steps->inherited || !recipe.window ||
        expander.expand_public(*recipe.window).value.find(':') == std::string::npos) {
      workload.window.skip_steps = recipe.skip_steps->steps;
    }
  } else if (recipe.skip_steps && !recipe.skip_steps->inherited) {
    fail(recipe.skip_steps->place,
         fmt::format("'skip_steps' does nothing in the window '{}'", to_string(workload.window)),
         R"(add window = "steps", or remove it)");
  }
  for (const Text& path : recipe.paths) {
    expand_required("paths", path, expander);
    workload.paths.push_back(expander.expand_public(path).value);
  }
  workload.cwd = make_cwd(recipe, expander);
  workload.budgets = resolve_budgets(recipe.budgets, workload.source, expander);
  return workload;
}

}  // namespace perfgate::suite_file
