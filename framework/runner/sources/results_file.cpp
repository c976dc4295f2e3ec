#include "framework/runner/sources/results_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/import.hpp"
#include "framework/model/suite.hpp"
#include "framework/runner/machine.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

constexpr const char* k_results_name = "results";

/// Tools such as nsys add an extension to the name that they are given.
Path written_file(const Path& folder) {
  for (const char* extension : {"", ".sqlite", ".*"}) {
    if (const auto files = matching_files(folder, std::string(k_results_name) + extension);
        files.size() == 1) {
      return files.front();
    }
  }
  throw InvalidRun({"the workload did not write one file at $PERFGATE_RESULTS",
                    "pass that path on, as in --benchmark_out=$PERFGATE_RESULTS"});
}

/// A tool that writes nothing may leave its last results to be moved or linked here.
void require_written_since(std::filesystem::file_time_type start, const Path& file) {
  const auto written = std::filesystem::last_write_time(file);
  // Archives and some file systems keep whole seconds, or even pairs of them.
  const bool is_coarse = written == std::chrono::floor<std::chrono::seconds>(written);
  if (written + std::chrono::seconds(is_coarse ? 2 : 0) < start) {
    throw InvalidRun({"the file at $PERFGATE_RESULTS was written before this run began",
                      "have the workload write its results anew in each run"});
  }
}

}  // namespace

Recording run_for_results(Launch launch) {
  const TemporaryFolder folder;
  launch.scratch = folder.path();
  pass_path(launch, k_results_variable, folder.path() / k_results_name);
  const auto start = std::filesystem::last_write_time(folder.path());
  const Exit exit = run_to_end(launch);
  if (!exit.succeeded()) {
    return {exit};
  }
  if (const std::optional<Problem> undone = work_left_undone(exit, "the workload")) {
    throw InvalidRun(*undone);
  }
  try {
    const Path file = written_file(folder.path());
    require_written_since(start, file);
    Trace trace = import_file(file);
    describe_machine(trace.environment);
    return {exit, std::move(trace)};
  } catch (const Error& error) {
    throw InvalidRun({.cause = "$PERFGATE_RESULTS: " + error.cause(),
                      .remedy = error.hint(),
                      .bad_input = true});
  }
}

}  // namespace perfgate
