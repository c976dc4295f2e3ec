#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "framework/model/provenance.hpp"
#include "framework/model/suite.hpp"
#include "framework/model/trace.hpp"
#include "framework/runner/process/launch.hpp"
#include "framework/runner/process/logs.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

/// Told of a step or a delay: "waiting for another perfgate to finish with the GPU".
using Announce = std::function<void(std::string_view)>;

/// Starts one workload's commands, keeps their logs, and keeps its secrets out of what they give.
class Launcher {
 public:
  /// Logs go to the `log_folder` in `out`, and there into the folder `side` if one is named.
  /// `workload` must outlive this.
  Launcher(const Workload& workload, Path out, Path side, Announce announce);

  const Workload& workload() const { return *workload_; }
  const Path& out() const { return out_; }
  void announce(std::string_view step) const { announce_(step); }

  /// What is known before any run.
  Provenance provenance() const;

  /// Removes earlier logs: without a side, those of every side. Then runs any setup command, and
  /// throws InvalidRun if that fails.
  void set_up();

  /// `command` in the workload's folder and environment, with a log named `label`.
  Launch launch(const Command& command, const std::string& label);
  void rename_log(const Launch& launch, const std::string& label);
  std::string read_last_log() const { return read_file(out_ / last_log_); }

  Trace without_secrets(Trace trace) const;

  /// `problem` without secrets, and with the name of `file`, or if that is empty, the last log.
  Problem with_origin(Problem problem, const Path& file = {}) const;

 private:
  Path add_log(const std::string& label) const;

  const Workload* workload_;
  Path out_;
  Path side_;
  Logs logs_;
  Secrets secrets_;
  Announce announce_;
  /// Relative to `out_`.
  Path last_log_;
};

}  // namespace perfgate
