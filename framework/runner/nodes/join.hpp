#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/runner/nodes/gathering.hpp"

namespace perfgate {

/// All the parts of one run.
struct Joined {
  Sample sample;
  /// As a `Sampler` would have them after a traced run.
  Window window;
  Provenance provenance;
  std::vector<Arrival> arrivals;
  /// How many parts the window holds, and why it holds no more.
  std::size_t measured = 0;
  Problem why_no_more;
  /// What disturbed a GPU, on which node.
  std::optional<Problem> disturbance;
  bool used_cuda = false;
  bool ran_python = false;
  bool was_ended = false;
};

/// Reads the parts of `run`, of which there must be one, one at a time. Throws InvalidRun, which
/// names the nodes, if a part failed or is missing, late, damaged or of another run, or if the
/// window holds none.
Joined join_parts(const std::string& run, std::span<const Attendee> attendees);

}  // namespace perfgate
