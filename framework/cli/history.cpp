#include "reporters/pages/history.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/formats/survey_json.hpp"
#include "framework/pipeline/history/show.hpp"
#include "framework/pipeline/history/upkeep.hpp"
#include "reporters/document/html/html.hpp"
#include "reporters/forge/target.hpp"

namespace perfgate::cli {
namespace {

enum class HistoryAction { add, show, fetch, gains };
constexpr EnumNames<HistoryAction, 4> k_history_actions{{"add", "show", "fetch", "gains"}};

/// Beside `--history`.
constexpr EnumNames<HistoryAction, 4> k_flags_of_actions{
    {"--branch --from --push --remote", "--branch --only --baselines --format", "--remote",
     "--branch --only --baselines"}};

enum class SurveyFormat { table, json, html };
constexpr EnumNames<SurveyFormat, 3> k_survey_formats{{"table", "json", "html"}};

struct HistoryFlags : SuiteFlags {
  std::string action;
  HistoryLocation location{history::k_usual_branch};
  std::string from = "perfgate-out";
  bool push = false;
  std::string remote = "origin";
  std::string format = "table";

  Survey survey(history::Kernels kernels) const {
    return survey_history(location, selection(), store(), kernels, DamageWarnings());
  }
};

void refuse_idle_flags(const CLI::App& app, HistoryAction action, const HistoryFlags& flags) {
  const std::vector<std::string_view> own = split(k_flags_of_actions.of(action), ' ');
  for (const CLI::Option* option : app.parse_order()) {
    const std::string name = option->get_name();
    if (!option->get_positional() && name != "--history" && std::ranges::count(own, name) == 0) {
      throw Error(name, fmt::format("it does nothing in 'history {}'", flags.action),
                  "that takes --history " + std::string(k_flags_of_actions.of(action)));
    }
  }
  if (action == HistoryAction::add && app.count("--remote") > 0 && !flags.push) {
    throw Error("--remote", "it does nothing in 'history add' by itself", "add --push");
  }
}

void show_history(const HistoryFlags& flags) {
  const SurveyFormat format = choice_of("--format", flags.format, k_survey_formats);
  if (format == SurveyFormat::html) {
    const CommitLinks links(forge::files_url_of(current_variables()),
                            git_says(".", {"config", "remote.origin.url"}).value_or(""));
    print(to_html(
        doc::history_page(flags.survey(history::Kernels::followed), doc::Detail::full, links)));
  } else if (format == SurveyFormat::json) {
    print(format_survey(flags.survey(history::Kernels::left_out)));
  } else {
    print(doc::history_page(flags.survey(history::Kernels::left_out), doc::Detail::brief, {}));
  }
}

/// As flags for `bless`, which selects a workload on every GPU.
void print_lasting_gains(const Survey& survey) {
  std::set<std::string> titles;
  for (const WorkloadHistory& workload : survey.workloads) {
    if (workload.has_lasting_gain) {
      titles.insert(Title{workload.suite, workload.name}.text());
    }
  }
  for (const std::string& title : titles) {
    print(one_line(shell_join(std::array{"--only=" + title})) + "\n");
  }
}

int keep_history(const CLI::App& app, const HistoryFlags& flags) {
  const HistoryAction action = choice_of("ACTION", flags.action, k_history_actions);
  refuse_idle_flags(app, action, flags);
  switch (action) {
    case HistoryAction::add:
      std::ranges::for_each(
          add_to_history(flags.from, flags.location, flags.push ? flags.remote : ""), say);
      break;
    case HistoryAction::show: show_history(flags); break;
    case HistoryAction::fetch:
      std::ranges::for_each(fetch_history(flags.location.history, flags.remote), say);
      break;
    case HistoryAction::gains: print_lasting_gains(flags.survey(history::Kernels::left_out)); break;
  }
  return static_cast<int>(ExitCode::passed);
}

}  // namespace

Action define_history(CLI::App& app) {
  const auto flags = std::make_shared<HistoryFlags>();
  offer_choices(app.add_option("ACTION", flags->action,
                               "Record a run; show levels and change points; fetch the records; or "
                               "list the workloads with a gain to bless"),
                k_history_actions.all)
      ->required();
  add_history_flags(app, flags->location,
                    "The branch or folder of the records (default: perfgate-history)");
  add_path_flag(app, "--from", "DIR", flags->from, "The run to add (default: perfgate-out)");
  app.add_flag("--push", flags->push, "Add to the remote's branch, and not to this repository's");
  add_path_flag(app, "--remote", "NAME", flags->remote,
                "Where to push and fetch (default: origin)");
  flags->add_to(app);
  app.remove_option(app.get_option("SUITE"));
  app.remove_option(app.get_option("--out"));
  offer_choices(app.add_option("--format", flags->format, "How to show it (default: table)"),
                k_survey_formats.all);
  return [flags, &app](const Program&) { return keep_history(app, *flags); };
}

}  // namespace perfgate::cli
