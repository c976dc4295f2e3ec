#include "reporters/stats/stats.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/importers/import.hpp"
#include "framework/model/masking.hpp"

namespace perfgate::cli {
namespace {

struct StatsFlags {
  std::string file;
  std::string reports;
  WindowFlags window;
  std::string range;
  std::string format = "table";
};

int print_stats(const StatsFlags& flags) {
  const StatsRequest request{
      .reports = flags.reports.empty() ? std::vector<std::string>() : comma_list(flags.reports),
      .window = flags.window.window(),
      .range = flags.range,
      .format = choice_of("--format", flags.format, k_stats_format_names),
      .colour = stdout_colour()};
  at_place("--report", [&] { check_report_names(request.reports); });

  Trace trace = import_file(flags.file);
  mask_secrets(trace, Secrets());
  print(at_place(flags.file, [&] { return render_stats(trace, request); }));
  warn_of_losses(trace);
  return 0;
}

}  // namespace

Action define_stats(CLI::App& app) {
  const auto flags = std::make_shared<StatsFlags>();
  add_path_operand(app, "TRACE", flags->file, "A file of any kind that 'perfgate list' shows");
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
