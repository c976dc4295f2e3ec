#include <CLI/CLI.hpp>

#include <array>
#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/doctor/examine.hpp"
#include "framework/doctor/opinion.hpp"
#include "framework/model/report.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate::cli {
namespace {

doc::Blocks opinion_page(const doctor::Opinion& opinion) {
  static constexpr std::array tones{Tone::good, Tone::warning, Tone::faint, Tone::bad};
  doc::Table table{.columns = {{}, {}, {.place = doc::Column::Place::wrapped}}};
  for (const auto& [part, health, state, remedy] : opinion.remarks) {
    const Tone tone = tones.at(static_cast<std::size_t>(health));
    table.rows.push_back(
        {doc::Text(doctor::k_health_names.of(health), tone), doc::Text(part, Tone::strong), state});
    if (!remedy.empty()) {
      table.rows.push_back({{}, {}, "hint: " + remedy});
    }
  }
  return {std::move(table),
          doc::Paragraph{opinion.can_gate ? "A GPU gate can work here."
                                          : "A GPU gate cannot work here. Host workloads, recorded "
                                            "traces and reports need no GPU."}};
}

int print_opinion(Nanos timeout) {
  defer_interrupts();
  const doctor::Opinion opinion = doctor::form_opinion(doctor::examine(timeout));
  print(opinion_page(opinion));
  return static_cast<int>(opinion.can_gate ? ExitCode::passed : ExitCode::invalid);
}

constexpr std::string_view k_doctor_details = R"(
It runs a memset and an empty kernel on the first visible GPU, alone and under the probe, and
exits with 0 if the trace holds both and with 3 if not. It changes no setting, and does not
queue for the GPU. It warns of MIG or MPS, a silent NVML, a tight CPU quota, and whatever would
keep hardware counters from being read. Warnings do not change the exit code.

The probe loads the first CUPTI that it finds in `$PERFGATE_CUPTI`, in the process, beside the
workload's CUDA runtime or in its Python packages, in `$CUDA_HOME`, `$CUDA_PATH`,
`$CONDA_PREFIX` or `/usr/local/cuda`, or on the loader's path. So run doctor in the workload's
virtual environment, where it also tries the copy that `python3` has. One copy that works is
enough.

Counters can be read if `RmProfilingAdminOnly` is 0 in `/proc/driver/nvidia/params`, or with
`CAP_SYS_ADMIN`, or from driver 565 with `CAP_PERFMON`. Capabilities in a rootless container do
not count. Doctor reads these settings, and does not try a counter. Tracing needs no permission.
)";

}  // namespace

Action define_doctor(CLI::App& app) {
  add_details(app, k_doctor_details);
  const auto timeout = std::make_shared<std::string>("30s");
  app.add_option("--timeout", *timeout, "How long the driver gets for each step (default: 30s)")
      ->type_name("TIME");
  return
      [timeout](const Program&) { return print_opinion(time_of("--timeout", *timeout, "2min")); };
}

}  // namespace perfgate::cli
