#pragma once

#include <memory>

#include "framework/pipeline/paired/side_watch.hpp"
#include "framework/runner/sources/launcher.hpp"
#include "framework/sampling/sample_source.hpp"

namespace perfgate {

/// The source of one side of a paired run, which also fails if that side uses the other's code.
/// `defined` is the workload as its suite has it. It and `watch` must outlive the source.
std::unique_ptr<SampleSource> watched_source(const Launcher& launcher, const Workload& defined,
                                             Side side, SideWatch& watch);

}  // namespace perfgate
