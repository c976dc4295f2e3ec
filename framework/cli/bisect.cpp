#include "framework/pipeline/bisect/bisect.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/formats/bisect_json.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "reporters/pages/bisect.hpp"
#include "reporters/pages/report.hpp"

namespace perfgate::cli {
namespace {

enum class BisectFormat { table, json };
constexpr EnumNames<BisectFormat, 2> k_bisect_formats{{"table", "json"}};

struct BisectFlags : SuiteFlags {
  BisectOptions options{.history = history::k_usual_branch};
  std::string format = "table";
};

int find_commit_at_fault(BisectFlags flags) {
  const BisectFormat format = choice_of("--format", flags.format, k_bisect_formats);
  const std::vector<Workload> workloads = flags.workloads();
  flags.options.out = flags.out;
  defer_interrupts();
  const BisectResult result =
      bisect(workloads, flags.options, ProgressLine().callback(), DamageWarnings());
  if (format == BisectFormat::json) {
    print(format_bisect_result(result));
  } else {
    print(doc::bisect_page(result));
    print(result.report ? "\n" + render_console(*result.report, stdout_colour()) : "");
  }
  say(std::string(result.report ? "reports and logs" : "logs") + " are in " + flags.out);
  return static_cast<int>(exit_code(result));
}

}  // namespace

Action define_bisect(CLI::App& app) {
  const auto flags = std::make_shared<BisectFlags>();
  flags->add_to(app);
  app.remove_option(app.get_option("--baselines"));
  app.get_option("SUITE")->required();
  add_path_flag(app, "--good", "REF", flags->options.good, "A commit from before the slowdown")
      ->required();
  add_path_flag(app, "--bad", "REF", flags->options.bad, "A later commit that has it")->required();
  add_path_flag(app, "--history", "REF_OR_DIR", flags->options.history,
                "Start where this history points (default: perfgate-history, if there is one)");
  offer_choices(
      app.add_option("--format", flags->format, "How to print the result (default: table)"),
      k_bisect_formats.all);
  return [flags](const Program&) { return find_commit_at_fault(*flags); };
}

}  // namespace perfgate::cli
