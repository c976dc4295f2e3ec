#pragma once

#include <optional>
#include <vector>

#include "framework/runner/nodes/join.hpp"
#include "framework/runner/sources/launcher.hpp"

namespace perfgate {

/// Records a workload's runs with any parts that `perfgate node` hands over. A script may hide that
/// command, so the first run shows whether there are any.
class PartedRuns {
 public:
  struct Run {
    /// Of the gate's own descendants.
    Recording recording;
    /// If there were parts, they are the run, and `recording` is only their launcher's.
    std::optional<Joined> joined;
  };

  /// `launcher` must outlive this.
  explicit PartedRuns(const Launcher& launcher) : launcher_(&launcher) {}

  /// `window` counts until a sample has settled it. Throws InvalidRun if there should have been
  /// parts, or if they make no whole run.
  Run record(Launch launch, RunKind kind, const Capture& capture, const Window& window);

  /// Makes `joined` one of the workload's samples. Throws InvalidRun if it is unlike the first.
  Sample accept(RunKind kind, Joined joined);

  bool has_parts() const { return first_ && !first_->empty(); }

  /// Adds what the samples have shown.
  void describe(Provenance& provenance) const;

 private:
  Order order_for(const Launch& launch, RunKind kind, const Capture& capture,
                  const Window& window) const;
  Joined join(const std::string& run, const std::vector<Attendee>& attendees, const Launch& launch,
              const Recording& recording) const;

  const Launcher* launcher_;
  /// Those of the first run, once there has been one.
  std::optional<std::vector<Arrival>> first_;
  /// The first that was accepted, without its sample.
  std::optional<Joined> settled_;
};

}  // namespace perfgate
