#pragma once

#include <string>

#include "framework/model/report.hpp"
#include "reporters/document/document.hpp"
#include "reporters/source_links.hpp"

namespace perfgate::doc {

/// What a pull request's comment has below its headline: the workloads that need a look, the notes,
/// those that passed, and what to do. `report` is of one suite, and has a workload.
/// `head_commit` and `run_url` may be empty.
Blocks comment_page(const Report& report, const std::string& head_commit,
                    const std::string& run_url, const SourceLinks& links);

}  // namespace perfgate::doc
