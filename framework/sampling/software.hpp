#pragma once

#include "framework/model/sample.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {

/// What a program ran on. These subjects have only facts, and a run that knows none lacks them.
namespace software {

/// The version of Python, of each package that was imported, and of CUDA's libraries.
inline constexpr const char* k_libraries = "libraries";
/// The switches of frameworks, as they were when the window closed.
inline constexpr const char* k_settings = "settings";
/// A program that uses torch.compile has the fact `k_compiled`, and one for each graph break before
/// the window closed. That is named "FILE in FUNCTION: REASON", which moving lines leaves alone,
/// and holds the text of its Incident.
inline constexpr const char* k_dynamo = "dynamo";
inline constexpr const char* k_compiled = "compiled";

}  // namespace software

void sample_software(Sample& sample, const TraceView& window);

}  // namespace perfgate
