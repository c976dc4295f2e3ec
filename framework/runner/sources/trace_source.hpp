#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "framework/model/run.hpp"
#include "framework/model/suite.hpp"
#include "framework/model/trace.hpp"
#include "framework/runner/gpu/gpu_lock.hpp"
#include "framework/runner/process/launch.hpp"
#include "framework/runner/process/logs.hpp"
#include "framework/runner/sources/record.hpp"
#include "framework/system/secrets.hpp"

namespace perfgate {

/// Gives one workload's traces, one a run: by running its command, or from its recorded files.
/// They hold no secrets.
class TraceSource {
 public:
  /// Told of a delay: "waiting for another perfgate to finish with the GPU".
  using Announce = std::function<void(std::string_view)>;

  /// Logs go to the `log_folder` in `out`, and there into the folder `side` if one is
  /// named. `workload` must outlive the source.
  TraceSource(const Workload& workload, Path out, Path side, Announce announce);

  /// Removes earlier logs, runs the setup command and finds any files: if setup wrote some, only
  /// those. Without a side, the logs of every side go. Throws InvalidRun if setup fails, and an
  /// Error if no file matches.
  void prepare();

  /// The suite's limits, or for recorded files, their number.
  RunLimits limits() const;

  /// One run whose figures nobody wants. Throws InvalidRun if it fails.
  void warm_up(int number);

  /// Run `number` of its kind, from 1. Only `Source::probe` has light runs. Throws InvalidRun if
  /// the workload fails or its GPU is disturbed too often, and an Error for a bad file.
  Trace take(RunKind kind, int number);

  /// A counter run, whose log is named `label`. Throws as `take` does.
  Trace take_counters(const CounterRequest& request, const std::string& label);

  /// Why runs were thrown away and taken again, a phrase for each.
  const std::vector<std::string>& discards() const { return discards_; }

  /// What disturbed a run that was kept, since only counts gate; empty if nothing did.
  const std::string& tolerated() const { return tolerated_; }

  /// The fewest processes that any run left unfinished, though not so busy as to be invalid; zero
  /// before the first.
  int unfinished() const { return unfinished_.value_or(0); }

  /// `problem`, with the log or the name of the file that the last trace came from.
  Problem with_origin(Problem problem) const;

 private:
  void run_setup();
  void find_files();
  Trace without_secrets(Trace trace) const;
  Trace take_undisturbed(const std::string& label, const Capture& capture);
  void discard(const Problem& disturbance, const std::string& label);
  GpuLock wait_for_gpu(const std::vector<Device>& gpus);
  std::vector<Device> gpus_for(const Launch& program) const;
  Capture capture_for(RunKind kind) const;
  Recording run(const Launch& program, const Capture& capture);
  /// Throws InvalidRun if the run failed.
  Trace trace_of(Recording recording, const Launch& program, const Capture& capture) const;
  Launch launch(const Command& command, const std::string& label);
  Path add_log(const std::string& label) const;

  const Workload* workload_;
  Path out_;
  Path side_;
  Logs logs_;
  Secrets secrets_;
  std::optional<int> unfinished_;
  Announce announce_;
  std::vector<std::string> discards_;
  std::string tolerated_;
  bool told_of_lock_failure_ = false;
  std::vector<Path> files_;
  Path last_file_;
  /// Relative to `out_`.
  Path last_log_;
  std::jthread starting_nvml_;
};

}  // namespace perfgate
