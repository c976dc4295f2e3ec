#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <thread>

#include "framework/runner/nodes/run_folder.hpp"

namespace perfgate {

/// A node's leave to go on. A launcher may be unable to end what it started, and the gate's machine
/// may die, so a node runs only while it hears the gate's pulse.
class Lease {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Long enough for a file server to fail over.
  static constexpr std::chrono::seconds k_patience{60};

  explicit Lease(RunFolder folder) : folder_(std::move(folder)) {}

  /// The gate's word, which is `over` for good once it has been silent for `k_patience`. Most calls
  /// read nothing.
  RunFolder::Word word(Time now = std::chrono::steady_clock::now());

 private:
  RunFolder folder_;
  RunFolder::Pulse last_{RunFolder::Word::go};
  std::optional<Time> heard_;
  Time next_look_;
};

/// While it lives, tells the gate that the part `id` does too.
std::jthread start_beating(const RunFolder& folder, const std::string& id);

}  // namespace perfgate
