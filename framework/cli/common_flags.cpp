#include "framework/cli/common_flags.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/base/text.hpp"

namespace perfgate::cli {

void add_details(CLI::App& app, std::string_view text) {
  app.footer(std::string(trim(text)));
}

CLI::Option* add_path_flag(CLI::App& app, const std::string& name, const char* type,
                           std::string& path, const std::string& description) {
  return app.add_option(name, path, description)
      ->type_name(type)
      ->check([](const std::string& value) {
        return std::string(value.empty() ? "the path is empty" : "");
      });
}

void add_path_operand(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& description) {
  add_path_flag(app, name, "", path, description)->required();
}

CLI::Option* offer_choices(CLI::Option* option, std::span<const std::string_view> choices) {
  return option->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

CLI::Option* offer_list(CLI::Option* option, std::span<const std::string_view> choices) {
  return option->type_name(fmt::format("{}{}", fmt::join(choices, "|"), k_list_suffix))
      ->option_text("LIST");
}

Nanos time_of(const std::string& flag, const std::string& text, std::string_view example) {
  const Quantity time = at_place(flag, [&] { return parse_quantity(text); });
  if (time.kind != Quantity::Kind::time || time.value < 1e6 || time.value > 3600e9) {
    throw Error(flag, fmt::format("'{}' is not a time from 1 ms to 1 h", text),
                fmt::format("write one such as {}", example));
  }
  return Nanos(static_cast<std::int64_t>(time.value));
}

std::vector<std::string> comma_list(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view word : split(text, ',')) {
    words.push_back(lower_case(trim(word)));
  }
  return words;
}

void add_history_flags(CLI::App& app, HistoryLocation& location, const std::string& description) {
  add_path_flag(app, "--history", "REF_OR_DIR", location.history, description);
  add_path_flag(app, "--branch", "REF", location.branch,
                "The main branch, which the history is about (default: the default branch)");
}

void WindowFlags::add_to(CLI::App& app) {
  app.add_option("--window", spelling, "The part of a run to look at, as in a suite (default: all)")
      ->type_name("W");
  app.add_option("--skip-steps", skip_steps,
                 fmt::format("The steps that --window steps leaves out (default: {})",
                             Window::k_usual_skip))
      ->type_name("N");
}

Window WindowFlags::window() const {
  Window window = at_place("--window", [&] { return parse_window(spelling); });
  if (!skip_steps) {
    return window;
  }
  if (window.kind != Window::Kind::steps) {
    throw Error("--skip-steps", fmt::format("it does nothing in the window '{}'", spelling),
                "add --window steps");
  }
  if (*skip_steps < 0 || *skip_steps > Window::k_max_skip) {
    throw Error("--skip-steps", fmt::format("cannot skip {} steps", *skip_steps),
                fmt::format("give a number from 0 to {}", Window::k_max_skip));
  }
  window.skip_steps = *skip_steps;
  return window;
}

void SuiteFlags::add_to(CLI::App& app) {
  app.add_option("SUITE", suites, "Suite files")->type_name("");
  app.add_option("--only", only, "Only workloads whose name or suite/name matches; repeatable")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  add_path_flag(app, "--baselines", "DIR", baselines,
                "Where baselines are (default: baselines at the git root)");
  add_path_flag(app, "--out", "DIR", out,
                "Where reports, logs and measurements go (default: perfgate-out)");
}

std::vector<Workload> SuiteFlags::workloads() const {
  return load_workloads({suites.begin(), suites.end()}, selection());
}

BaselineStore SuiteFlags::store() const {
  return BaselineStore(baselines.empty() ? BaselineStore::default_folder() : Path(baselines));
}

}  // namespace perfgate::cli
