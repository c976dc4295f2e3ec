#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/base/units.hpp"
#include "framework/model/budget.hpp"
#include "framework/model/counters.hpp"
#include "framework/model/window.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// Where a workload's measurements come from.
enum class Source {
  /// The command runs under the CUDA probe.
  probe,
  /// The command needs no GPU: times, memory and NVTX ranges.
  host,
  /// Recorded files stand in for the command, one a run.
  traces,
  /// The command writes a file that an importer reads, at the path in `k_results_variable`.
  file,
};
inline constexpr EnumNames<Source, 4> k_source_names{{"probe", "host", "traces", "file"}};
inline constexpr const char* k_results_variable = "PERFGATE_RESULTS";

/// A program and its arguments, with variables expanded.
struct Command {
  /// A command given as one string is {"sh", "-c", that string}.
  std::vector<std::string> argv;
  /// One line for reports and baselines, in which secrets stay unexpanded.
  std::string shown;
};

/// The value of an environment variable.
struct Setting {
  std::string value;
  /// For reports and baselines: `value`, unless that is a secret.
  std::string shown;
};

/// How many processes are measured.
struct RunLimits {
  int min = 3;
  int max = 15;
};

/// One thing to measure: a `[[workload]]` with defaults applied, for one matrix combination.
struct Workload {
  std::string suite;
  std::string name;
  /// Its `[[workload]]` header.
  Place place;

  Source source = Source::probe;
  /// Empty for `Source::traces`.
  Command command;
  /// Run once, unmeasured, in `cwd` and with `env`.
  std::optional<Command> setup;
  /// For `Source::traces`, a shell pattern relative to `folder`.
  std::string traces;
  /// The suite file's folder, as an absolute path.
  Path folder;
  /// An absolute path. It need not exist until the workload runs.
  Path cwd;
  std::map<std::string, Setting> env;
  /// Globs of the files that it depends on, from `folder`, or after a slash from the git root. One
  /// that starts with `!` takes files out again. Empty means that it depends on all.
  std::vector<std::string> paths;

  Window window;
  RunLimits runs;
  /// Whole runs thrown away before the first measured one.
  int warmup = 0;
  /// For each process, `setup` included.
  Nanos timeout = std::chrono::minutes(10);
  /// Whether a run is discarded if its GPU was throttled or shared.
  bool watch_device = true;
  /// Whether hardware counters are read to explain a slower kernel.
  bool explain = false;
  /// Whether origin runs look for the lines behind a check that fails.
  bool locate = true;
  /// Whether several runs may be alive at once: to start together, and in a pair to take turns.
  bool turns = true;
  /// How many launches of each kernel and launch shape a counter run profiles.
  int counter_launches = CounterRequest::k_usual_launches;

  /// In the order written. Empty means the default budgets.
  std::vector<Budget> budgets;
};

/// A suite file, checked and expanded.
struct Suite {
  std::string name;
  /// As the user named it.
  Path file;
  std::vector<Workload> workloads;
};

}  // namespace perfgate
