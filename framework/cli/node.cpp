#include "framework/runner/nodes/node.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"

namespace perfgate::cli {

Action define_node(CLI::App& app) {
  constexpr int most_parts = 1'000'000;
  const auto request = std::make_shared<NodeRequest>();
  app.add_option("--name", request->name, "What reports call this node (default: its host name)")
      ->type_name("NAME");
  app.add_option("--parts", request->parts,
                 "How many parts the run has (default: as many as the launcher says)")
      ->type_name("N")
      ->check(CLI::Range(1, most_parts).description(""));
  add_details(app, R"(
Put it before the program, inside the launcher, in a workload's `command`. It records the program,
and leaves a summary in the folder that the gate names in `$PERFGATE_RUN`. It exits as the program
does, or with 3 if it cannot reach that folder. Without the variable it just runs the program.

A part learns how many there are from the innermost of torchrun, Open MPI, an MPI that sets
`PMI_SIZE`, and Slurm; else from `RANK` and `WORLD_SIZE`, or from the `--nnodes` of a torchrun that
it starts. Every run must have as many parts as the first.

A part in which the window does not open adds only its `cpu_time` and `peak_rss`. Under `max_steps`,
every part that runs on must have steps. Parts that share a GPU do not count as strangers there.
Nodes do not queue for their GPUs, which is the scheduler's job.
)");
  return [request](const Program& program) {
    request->command = program;
    return run_as_node(*request, say);
  };
}

}  // namespace perfgate::cli
