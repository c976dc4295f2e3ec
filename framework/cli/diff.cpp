#include "framework/pipeline/diff.hpp"

#include <CLI/CLI.hpp>

#include <memory>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/formats/report_json.hpp"
#include "reporters/pages/report.hpp"

namespace perfgate::cli {
namespace {

enum class DiffFormat { table, markdown, json };
constexpr EnumNames<DiffFormat, 3> k_diff_formats{{"table", "markdown", "json"}};

struct DiffFlags {
  std::string before;
  std::string after;
  std::vector<std::string> surplus;
  WindowFlags window;
  std::string format = "table";
  bool strict = false;
};

int print_diff(const DiffFlags& flags) {
  if (!flags.surplus.empty()) {
    throw Error("", "diff takes two sides, but got " + counted(2 + flags.surplus.size(), "file"),
                "quote each glob, so that the shell leaves it alone: 'before/*' 'after/*'");
  }
  const DiffFormat format = choice_of("--format", flags.format, k_diff_formats);
  const Window window = flags.window.window();
  Report report = diff_files(flags.before, flags.after, window);
  report.strict = flags.strict;
  switch (format) {
    case DiffFormat::table: print(render_console(report, stdout_colour())); break;
    case DiffFormat::markdown: print(render_markdown(report)); break;
    case DiffFormat::json: print(format_report(report)); break;
  }
  return static_cast<int>(exit_code(report));
}

constexpr std::string_view k_diff_details = R"(
Quote globs, so that the shell leaves them alone: `'before/*.trace'`.

The report and the exit codes are those of `run`. With one run a side, counts and bytes get
verdicts, but times are inconclusive: one within its limit exits with 0, and one beyond it with
4. Three runs a side can decide. A metric that only one side has is left out, with a note. A
different GPU, driver or command is shown, and does not stop the comparison.
)";

}  // namespace

Action define_diff(CLI::App& app) {
  add_details(app, k_diff_details);
  const auto flags = std::make_shared<DiffFlags>();
  add_path_operand(app, "BEFORE", flags->before,
                   "A file, or a quoted glob with one file a run or a rank");
  add_path_operand(app, "AFTER", flags->after, "The same, after the change");
  flags->window.add_to(app);
  offer_choices(app.add_option("--format", flags->format, "How to print it (default: table)"),
                k_diff_formats.all);
  app.add_flag("--strict", flags->strict, "Fail if a check is inconclusive");
  // Only a third file reaches this, which the parser would refuse without a remedy.
  app.add_option("MORE", flags->surplus)->group("");
  return [flags](const Program&) { return print_diff(*flags); };
}

}  // namespace perfgate::cli
