#include "framework/pipeline/bless.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/baseline/conflicts.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "reporters/pages/baselines.hpp"

namespace perfgate::cli {
namespace {

struct BlessFlags : SuiteFlags {
  std::string from;
  std::string reason;
  bool resolve = false;
};

int resolve_baselines(const BaselineStore& store) {
  const FolderLock lock = wait_for_folder(store.folder(), FolderLock::Use::write, say);
  const std::vector<std::string> phrases = resolve_conflicts(store.folder());
  std::ranges::for_each(phrases, say);
  say(phrases.empty() ? "no baseline in " + store.folder().string() + " has a conflict"
                      : "'git add' them. Neither side measured the merged code, so bless again if "
                        "the gate fails");
  return static_cast<int>(ExitCode::passed);
}

std::vector<Measurement> measurements_to_bless(const BlessFlags& flags,
                                               const BaselineStore& store) {
  if (flags.suites.empty()) {
    return earlier_measurements(flags.out, flags.from, flags.selection());
  }
  const std::vector<Workload> workloads = flags.workloads();
  make_writable_folder(store.folder());
  return measure_for_blessing(workloads, flags.out, ProgressLine().callback());
}

int store_baselines(const BlessFlags& flags) {
  const BaselineStore store = flags.store();
  defer_interrupts();
  const Measured measured = flags.suites.empty() ? Measured::earlier : Measured::now;
  const std::vector<Blessing> blessings =
      bless(measurements_to_bless(flags, store), measured, store, flags.reason, say);
  print(doc::blessing_page(blessings));
  return static_cast<int>(exit_code(blessings));
}

constexpr std::string_view k_bless_details = R"(
With suites, it takes `runs.max` runs of each workload, which makes later gates short. Without,
it stores the last run in `--out`, or the run in `--from` or in the folders directly inside it,
and needs no GPU. It prints what changed, and names whatever leaves a baseline.

A workload that failed, lost records or lacks a budgeted figure keeps its old baseline, and the
exit code is 3. A run that is older than the baseline is refused with exit code 2, so to go
back, remove the baseline first. A damaged baseline is replaced, but one from a newer perfgate
or a Git LFS pointer is not. If `bless` is killed or the disk fills, each baseline is the old
one or the new one.

A baseline belongs to the suite file that it names. If `a/bench.toml` and `b/bench.toml` define
the same workload, the second exits with 2 until you give that suite a `name` of its own.
)";

}  // namespace

Action define_bless(CLI::App& app) {
  add_details(app, k_bless_details);
  const auto flags = std::make_shared<BlessFlags>();
  flags->add_to(app);
  add_path_flag(app, "--from", "DIR", flags->from,
                "Take the run in this folder, such as a CI artifact")
      ->excludes("SUITE");
  app.add_option("--reason", flags->reason, "Why; it is stored with the baselines")
      ->type_name("TEXT");
  app.add_flag("--resolve", flags->resolve,
               "Mend merge conflicts: keep the side that was measured later")
      ->excludes("SUITE", "--from", "--only", "--reason");
  return [flags](const Program&) {
    return flags->resolve ? resolve_baselines(flags->store()) : store_baselines(*flags);
  };
}

}  // namespace perfgate::cli
