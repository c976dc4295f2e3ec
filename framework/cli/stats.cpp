#include "reporters/stats/stats.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/importers/runs.hpp"
#include "framework/model/masking.hpp"
#include "framework/sampling/joined_ranks.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate::cli {
namespace {

struct StatsFlags {
  std::string file;
  std::vector<std::string> more_files;
  std::string reports;
  WindowFlags window;
  std::string range;
  std::string format = "table";
};

Trace read_one_run(const StatsFlags& flags) {
  std::vector<Path> files = at_place(flags.file, [&] { return matching_files("", flags.file); });
  if (files.empty()) {
    files.emplace_back(flags.file);
  }
  files.insert(files.end(), flags.more_files.begin(), flags.more_files.end());
  const std::vector<RunFiles> runs = group_into_runs(files);
  if (runs.size() > 1) {
    throw Error(flags.file,
                fmt::format("these files are {} runs, and stats reads one", runs.size()),
                "name one file, or one PyTorch trace for each rank; 'perfgate diff' takes more");
  }
  return join_ranks(import_run(runs.front()));
}

int print_stats(const StatsFlags& flags) {
  const StatsRequest request{
      .reports = flags.reports.empty() ? std::vector<std::string>() : comma_list(flags.reports),
      .window = flags.window.window(),
      .range = flags.range,
      .format = choice_of("--format", flags.format, k_stats_format_names),
      .colour = stdout_colour()};
  at_place("--report", [&] { check_report_names(request.reports); });

  Trace trace = read_one_run(flags);
  mask_secrets(trace, Secrets());
  print(at_place(flags.file, [&] { return render_stats(trace, request); }));
  warn_of_losses(trace);
  return 0;
}

constexpr std::string_view k_stats_details = R"(
`perfgate list` names the reports. `steps` and `kernels_by_shape` are printed only if you ask
for them or for `all`. Run `sites` inside your project, since that decides which code is your
own. There `gpu_ns` is GPU work, and sampled host time is split into `waiting_ns` for the GPU,
`running_ns` on a processor, and `blocked_ns` asleep while no other thread ran.

A table shortens kernel names, and stops at 25 rows unless `--report` names it. CSV and JSON
have every row and full names, in nanoseconds, bytes and fractions from 0 to 1. An unknown value
is empty in CSV and absent in JSON. In a CSV of several reports, each has its name above it and
an empty line below. JSON has `"schema": 1`, a key for each report, and `losses` if records were
lost.
)";

}  // namespace

Action define_stats(CLI::App& app) {
  add_details(app, k_stats_details);
  const auto flags = std::make_shared<StatsFlags>();
  add_path_operand(app, "TRACE", flags->file,
                   "A file of any kind that 'perfgate list' shows, or a glob with one a rank");
  // What the shell makes of a glob without quotes.
  app.add_option("MORE", flags->more_files)->group("");
  offer_list(app.add_option("--report", flags->reports,
                            "The tables to print (default: all that the file has)"),
             names_of(all_stats_reports()))
      ->delimiter(',')
      ->join();
  flags->window.add_to(app);
  app.add_option("--range", flags->range, "Only work launched in the ranges that match")
      ->type_name("GLOB");
  offer_choices(app.add_option("--format", flags->format, "How to print them (default: table)"),
                k_stats_format_names.all);
  return [flags](const Program&) { return print_stats(*flags); };
}

}  // namespace perfgate::cli
