#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/cli/publish.hpp"
#include "framework/pipeline/gate_run.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/pipeline/shards/shards.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate::cli {
namespace {

struct RunFlags : SuiteFlags {
  bool strict = false;
  bool full = false;
  std::optional<std::string> max_time;
  std::string against;
  std::string baselines_from;
  bool accept_changes = false;
  std::string changed_since;
  std::optional<std::string> shard;
  HistoryLocation history;
};

int run_suites(const RunFlags& flags) {
  // First, or a mistake in a suite would leave CI an earlier report to publish.
  discard_results(flags.out);
  const std::vector<Workload> workloads = flags.workloads();
  defer_interrupts();
  const GateOptions options{
      .out = flags.out,
      .strict = flags.strict,
      .stop = flags.full ? Stop::at_max : Stop::when_decided,
      .max_time = flags.max_time
                      ? std::optional(
                            at_place("--max-time", [&] { return parse_duration(*flags.max_time); }))
                      : std::nullopt,
      .against = flags.against,
      .baselines_from = flags.baselines_from,
      .accept_changes = flags.accept_changes,
      .changed_since = flags.changed_since,
      .shard = flags.shard ? std::optional(plan_shard(*flags.shard, workloads)) : std::nullopt,
      .history = flags.history};
  const auto [report, gated_elsewhere] =
      run_gate(workloads, flags.store(), options, ProgressLine().callback());
  if (options.shard && report.workloads.empty() && report.skipped.empty()) {
    say("there are more shards than workloads, and this one has none");
    return static_cast<int>(ExitCode::passed);
  }
  const int code = publish(report, flags.out);
  if (gated_elsewhere && code == static_cast<int>(ExitCode::unchecked)) {
    say("this shard only reports, and passes: the checks that gate are in the others");
    return static_cast<int>(ExitCode::passed);
  }
  return code;
}

constexpr std::string_view k_run_details = R"(
It exits with 0 if the gate passes, 1 if a budget is broken, 2 on bad input, 3 if a workload
could not be measured, and 4 if the gate is undecided or lacks a baseline.

With `--against`, the base is a temporary worktree of that ref, or that folder as it is. Your
files, index and branches are not touched, and no hook runs. The base runs the command, `env`,
`setup` and window of its own suite, under your budgets. A base that is your own commit with no
edits proves nothing and gives exit code 4, so after a push name `HEAD~1`. In a shallow clone,
run `git fetch origin main` and name `FETCH_HEAD`.

A workload or benchmark that the base cannot run keeps its fixed limits. Its limits on a change
only report, unless the workload has a stored baseline. `--accept-changes` or a bless is needed
to add such a workload while removing another, to budget a range that the base lacks, to remove
a benchmark, or to make an implausible gain. Neither accepts a slowdown against the base: that
takes a wider limit.

With `--baselines-from`, baselines, budgets, `runs` and `counter_launches` come from that ref, and
commands from your tree. Your own count only for a workload or a baseline that the ref lacks, and
not for one that changes its `source`. A workload is looked for under its name in the same file.
Failing that, it succeeds one that has left its own file, and has the same name and either suite
name or work; the same work and `cwd`; or, if that file is gone, the same name or work. The work is
`command`, `traces` and `env`. A path in them may be written anew if it leads to the same files, and
`cwd` then makes no difference.

Under `--max-time`, a run starts only if it is expected to end in time, and checks are judged by
the runs that they got. A workload that got none is invalid, and a check that is still
inconclusive with fewer than `runs.min` is undecided. An origin run gets no more than an
even share, with the later workloads, of the time that is left.

perfgate replaces only files that it wrote in `--out`, and exits with 2 if another tool's file
has the name of a result. Two commands on one machine take turns with the folder, but jobs on
different machines each need their own. `report.json` is written last, so a run that stops early
leaves none.
)";

}  // namespace

Action define_run(CLI::App& app) {
  add_details(app, k_run_details);
  const auto flags = std::make_shared<RunFlags>();
  flags->add_to(app);
  app.get_option("SUITE")->required();
  app.add_flag("--strict", flags->strict, "Fail if a check is inconclusive");
  app.add_flag("--full", flags->full, "Take runs.max runs even when fewer would decide");
  app.add_option("--max-time", flags->max_time,
                 "End the whole gate within this time, such as 10min")
      ->type_name("TIME");
  add_path_flag(app, "--against", "REF_OR_DIR", flags->against,
                "Measure this git ref or folder in turns, in place of stored baselines");
  add_path_flag(app, "--baselines-from", "REF", flags->baselines_from,
                "Take baselines and budgets from this git ref, such as the base branch");
  app.add_flag("--accept-changes", flags->accept_changes,
               "Let this tree's own baselines, budgets and workloads replace the base's");
  add_path_flag(app, "--changed-since", "REF", flags->changed_since,
                "Skip the workloads whose paths are as they were at this git ref");
  add_history_flags(app, flags->history, "Judge against the main branch's level in this history");
  app.get_option("--branch")->needs("--history");
  app.add_option("--shard", flags->shard,
                 "Run only the Ith of N parts; 'perfgate merge' joins them")
      ->type_name("I/N");
  return [flags](const Program&) { return run_suites(*flags); };
}

}  // namespace perfgate::cli
