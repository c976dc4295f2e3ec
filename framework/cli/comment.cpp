#include "reporters/forge/comment.hpp"

#include <CLI/CLI.hpp>

#include <limits>
#include <memory>
#include <optional>

#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/formats/report_json.hpp"
#include "reporters/forge/thread.hpp"

namespace perfgate::cli {
namespace {

struct CommentFlags {
  std::string file;
  std::optional<std::string> pull;
  bool dry_run = false;
};

std::optional<int> pull_number(const CommentFlags& flags) {
  if (!flags.pull) {
    return std::nullopt;
  }
  const std::uint64_t number = parse_digits<std::uint64_t>(*flags.pull).value_or(0);
  if (number == 0 || number > std::numeric_limits<int>::max()) {
    throw Error("--pr", "'" + *flags.pull + "' is not the number of a pull or merge request",
                "give digits alone, such as --pr 42");
  }
  return static_cast<int>(number);
}

int comment_on_report(const CommentFlags& flags) {
  const std::optional<int> number = pull_number(flags);
  const Variables variables = current_variables();
  // A workload may have printed the token into its log.
  const Report report = parse_report(
      forge::without_token(read_file(flags.file), forge::token_of(variables)), flags.file);
  const auto subjects = at_place(flags.file, [&] { return forge::subjects_of(report); });
  if (flags.dry_run) {
    for (const forge::Subject& subject : subjects) {
      print(&subject == subjects.data() ? "" : "\n");
      print(forge::render_comment(subject, {.files_url = forge::files_url_of(variables)},
                                  forge::platform_of(variables).most_bytes));
    }
    return 0;
  }
  try {
    forge::post_comments(forge::find_target(variables, number), subjects, say);
  } catch (const forge::PostingFailure& failure) {
    complain(failure.what(), failure.hint());
    return static_cast<int>(ExitCode::invalid);
  }
  return 0;
}

}  // namespace

Action define_comment(CLI::App& app) {
  const auto flags = std::make_shared<CommentFlags>();
  add_path_operand(app, "REPORT", flags->file, "The report.json of a run");
  app.add_option_function<std::string>(
         "--pr", [flags](const std::string& value) { flags->pull = value; },
         "The pull or merge request; by default the CI job's")
      ->type_name("N");
  app.add_flag("--dry-run", flags->dry_run,
               "Print the comments instead; needs no token or network");
  return [flags](const Program&) { return comment_on_report(*flags); };
}

}  // namespace perfgate::cli
