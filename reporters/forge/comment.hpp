#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "reporters/forge/section.hpp"

namespace perfgate::forge {

/// The CI job that a report comes from. All of it may be empty.
struct Origin {
  std::string gate;
  RunOrder order;
  std::string run_url;
  /// The last commit of the pull or merge request.
  std::string head_commit;
  /// As `SourceLinks` takes it.
  std::string files_url;
};

/// One for each suite and GPU, and one for each suite's skipped workloads. Throws an Error without
/// a place if there are none, or more than a comment has room for.
std::vector<Section> sections_of(const Report& report, const Origin& origin);

/// The comment on `sections`, which `surviving` gave, in at most `limit` bytes if their headlines
/// fit. Those of another commit than the first are only named. No text of a report can act as
/// markup.
std::string render_comment(std::vector<Section> sections, std::size_t limit);

}  // namespace perfgate::forge
