#pragma once

#include <memory>

#include "framework/runner/sources/launcher.hpp"
#include "framework/sampling/sample_source.hpp"

namespace perfgate {

/// Runs the workload's command, a fresh process for each sample: under the probe, on the host
/// alone, or for the file of results that it writes.
std::unique_ptr<SampleSource> process_source(Launcher launcher);

/// Reads the workload's recorded files, one for each sample. If its setup wrote some, only those.
std::unique_ptr<SampleSource> file_source(Launcher launcher);

/// The one that the workload asks for.
inline std::unique_ptr<SampleSource> source_for(const Launcher& launcher) {
  return (launcher.workload().source == Source::traces ? file_source : process_source)(launcher);
}

}  // namespace perfgate
