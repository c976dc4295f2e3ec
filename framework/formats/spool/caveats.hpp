#pragma once

#include <map>
#include <optional>
#include <string>

#include "framework/model/trace.hpp"
#include "probes/wire/records.hpp"

namespace perfgate {

/// Weighs the caveats of one process.
class Caveats {
 public:
  void add(wire::Caveat::Kind kind, std::string_view text);

  /// Whether a launch of one of its graphs may rightly leave no record.
  bool has_silent_graph() const { return has_silent_graph_; }

  /// A loss if the kernel of that name, which ran, launches work that CUPTI does not trace.
  std::optional<Problem> loss_from(const std::string& kernel) const;

  /// Its copies, if it has managed memory whose migrations CUPTI does not report.
  std::optional<BlindSpot> blind_spot() const;

 private:
  bool has_silent_graph_ = false;
  bool has_managed_memory_ = false;
  std::optional<std::string> why_no_migrations_;
  std::map<std::string, wire::Caveat::Kind> launchers_;
};

}  // namespace perfgate
