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

constexpr std::string_view k_comment_details = R"(
It needs libcurl, and no GPU. It exits with 0 if it posted or was superseded, whatever the verdict;
with 2 for a bad flag, variable or report; and with 3 if the forge cannot be reached or refuses.

The token is `GITHUB_TOKEN`, with `pull-requests: write`, or `GITLAB_TOKEN`, with the scope `api`.
It goes only to the API's own server. The CI job sets the rest:

- The server: `GITHUB_API_URL`, or `CI_API_V4_URL`, which selects GitLab.
- The project: `GITHUB_REPOSITORY`; `CI_MERGE_REQUEST_PROJECT_ID` or `CI_PROJECT_ID`.
- The request: `GITHUB_EVENT_PATH`; `CI_MERGE_REQUEST_IID`, `CI_OPEN_MERGE_REQUESTS` or
  `CI_COMMIT_BRANCH`. A `workflow_run` job finds it by the head commit of the run that measured.
- Links: `GITHUB_SERVER_URL`; `CI_PROJECT_URL` and `CI_PIPELINE_URL`. A line has none if it is a
  library's, or if tracked files differed from the commit.
- The order of runs: `GITHUB_RUN_ID` and `GITHUB_RUN_ATTEMPT`; `CI_PIPELINE_ID` and `CI_JOB_ID`.
  Without one, the report counts as the newest.

A result replaces that of an older run with the same gate, suite and GPU. One that never got to a
GPU gives way to any later one of its gate and suite. Results that are two commits behind are
dropped. A report may have 50 pairs of suite and GPU.

Only a comment that starts with perfgate's marker and is by the token's user is changed, and
duplicates are deleted. A GitHub token that may not ask who it is counts as `github-actions[bot]`,
so for an App's, set `PERFGATE_COMMENT_AUTHOR` to `NAME[bot]`. A write is checked after once to
twice `PERFGATE_COMMENT_WAIT_MS` (default: 5000), and made up to 20 times.

A rate limit or a fault is retried 3 times, after as long as the server asks, up to 5 minutes. If
it does not say, the first wait is 60 s or 1 s, and each next one twice as long.

A comment has at most 65,000 bytes on GitHub and 1,000,000 on GitLab, which its results share
evenly. It is halved up to 3 times if the server finds it too long, and says what it leaves out.
Huge rows go first, then folded tables, workloads that passed, evidence, checks, causes and notes.
Another job's result is cut from its end.
)";

struct CommentFlags {
  std::string file;
  std::optional<std::string> pull;
  std::optional<std::string> gate;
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
  const auto sections_from = [&](forge::Origin origin) {
    origin.gate = flags.gate.value_or(origin.gate);
    return at_place(flags.file, [&] { return forge::sections_of(report, origin); });
  };
  if (flags.dry_run) {
    print(forge::render_comment(sections_from({.files_url = forge::files_url_of(variables)}),
                                forge::platform_of(variables).most_bytes));
    return 0;
  }
  const forge::Target target = forge::find_target(variables, number, forge::Access::write);
  try {
    forge::post_sections(target, sections_from(target.origin), say);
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
  app.add_option("--gate", flags->gate,
                 "What tells this job's results from those of others; by default the job's name")
      ->type_name("NAME");
  app.add_flag("--dry-run", flags->dry_run, "Print the comment instead; needs no token or network");
  add_details(app, k_comment_details);
  return [flags](const Program&) { return comment_on_report(*flags); };
}

}  // namespace perfgate::cli
