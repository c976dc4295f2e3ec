#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/pipeline/gate_run.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "reporters/pages/baselines.hpp"

namespace perfgate::cli {
namespace {

int calibrate_suites(const SuiteFlags& flags) {
  const std::vector<Workload> workloads = flags.workloads();
  defer_interrupts();
  const std::vector<Calibration> calibrations =
      calibrate_gate(workloads, flags.out, ProgressLine().callback());
  print(doc::calibration_page(calibrations));
  const ExitCode code = exit_code(calibrations);
  if (code == ExitCode::passed) {
    say("'perfgate bless' stores these runs as baselines");
  }
  return static_cast<int>(code);
}

constexpr std::string_view k_calibrate_details = R"(
It takes `runs.max` runs. For each check it prints the noise, the smallest change that a gate
tells from noise 19 times in 20, and a limit that unchanged code passes in few runs. If the
sides of a paired run can take turns, it measures six pairs too, and prints their tighter limit
under `paired`. `perfgate bless` can then store the runs as a baseline.
)";

}  // namespace

Action define_calibrate(CLI::App& app) {
  add_details(app, k_calibrate_details);
  const auto flags = std::make_shared<SuiteFlags>();
  flags->add_to(app);
  app.get_option("SUITE")->required();
  app.remove_option(app.get_option("--baselines"));
  return [flags](const Program&) { return calibrate_suites(*flags); };
}

}  // namespace perfgate::cli
