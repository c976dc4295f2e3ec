#include "framework/runner/nodes/node.hpp"

#include <CLI/CLI.hpp>

#include <memory>

#include "framework/cli/commands.hpp"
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
  return [request](const Program& program) {
    request->command = program;
    return run_as_node(*request, say);
  };
}

}  // namespace perfgate::cli
