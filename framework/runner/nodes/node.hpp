#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace perfgate {

/// What a node says, after its name, if it is not measured. The gate looks for it in the log.
inline constexpr std::string_view k_stray_node = " is no part of a run: ";

struct NodeRequest {
  std::vector<std::string> command;
  /// If empty, Slurm's name for the node, or else the host's.
  std::string name;
  /// How many parts the run has; zero to go by the launcher.
  int parts = 0;
};

/// Runs a command as one part of the run that $PERFGATE_RUN names, and hands the part over. Returns
/// the command's status as a shell would give it. Without that variable it tells `notify` so, and
/// becomes the command. Throws InvalidRun if the run cannot be joined.
int run_as_node(const NodeRequest& request, const std::function<void(std::string_view)>& notify);

}  // namespace perfgate
