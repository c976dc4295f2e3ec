#include "framework/pipeline/init.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <array>
#include <chrono>
#include <memory>

#include "framework/base/units.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/runner/process/interrupt.hpp"

namespace perfgate::cli {
namespace {

int write_starter(const std::string& file, const Program& program) {
  defer_interrupts();
  using Clock = std::chrono::steady_clock;
  Clock::time_point hint_at = Clock::now() + std::chrono::minutes(1);
  const Starter starter = init_suite(program, file, [&](std::string_view output) {
    print(output);
    if (Clock::now() > hint_at) {
      hint_at = Clock::time_point::max();
      say("waiting for the program to end, or to make steps; if it will do neither, interrupt it "
          "and put an NVTX range around each step");
    }
  });
  print("\n" + printable(starter.suite) + "\n");
  if (!starter.left_out.empty()) {
    warn(starter.left_out + ", and the rest is not checked",
         R"(if the rest matters, add a workload with window = "all")");
  }
  say(fmt::format(
      "wrote {0}; store a baseline with 'perfgate bless {1}', then gate with 'perfgate run {1}'",
      file, shell_join(std::array{file})));
  return 0;
}

constexpr std::string_view k_init_details = R"(
The suite gives the reason for each choice. Several tests or benchmarks get a budget each.
Otherwise the window is `profiler` if the program calls `cudaProfilerStart`, `steps` if it has
five steps, or an NVTX range that holds half of the work. It warns if the window holds under
three quarters of the GPU's work, or without a GPU, if the program goes on for long after it. A
program whose steps go on for ten seconds is ended, and gets `max_steps`.

The budgets are the defaults, sized by this run. `kernel_time` gets 5% after an autotuner, and a
window of 100 steps gets a budget on `step_time_p99`. A loop that waits between its ranges, as for
frames or requests, gets one on the range itself. Rates that the program prints get 10%, latencies
in JSON get 20%, and other numbers are offered as comments.
)";

}  // namespace

Action define_init(CLI::App& app) {
  add_details(app, k_init_details);
  const auto file = std::make_shared<std::string>("perfgate.toml");
  add_path_flag(app, "-o,--output", "SUITE", *file, "The suite to write (default: perfgate.toml)");
  return [file](const Program& program) { return write_starter(*file, program); };
}

}  // namespace perfgate::cli
