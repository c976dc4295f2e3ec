#pragma once

#include <string>

#include "reporters/document/terminal.hpp"
#include "reporters/sections/sections.hpp"

namespace perfgate {

/// The headline and each workload, worst first. Pages fold those that passed.
std::string render_console(const Report& report, Colour colour);
std::string render_markdown(const Report& report);
std::string render_html(const Report& report);

/// The Markdown report, cut to what GitHub takes as a step summary.
std::string render_step_summary(const Report& report, const SourceLinks& links = {});

namespace doc {

/// Every section about `topic`, each block with its importance.
Blocks all_sections(const Topic& topic);

/// The title and outcome of `workload` above `blocks`. If it passed, it is a fold in which nothing
/// matters much.
Block workload_group(const Report& report, const WorkloadReport& workload, Blocks blocks);

/// Names the workloads that were skipped; nothing if none was.
Blocks skipped_workloads(const Report& report);

}  // namespace doc
}  // namespace perfgate
