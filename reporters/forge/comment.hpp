#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "reporters/forge/marker.hpp"

namespace perfgate::forge {

/// What one comment is about: one suite on one GPU.
struct Subject {
  std::string suite;
  std::string gpu;
  /// Only those workloads, with overlong names and notes cut.
  Report report;
  /// Whether none of its checks gates, though others of the run do.
  bool report_only = false;

  Marker marker(RunOrder order) const;
};

/// The CI run that a comment comes from. All of it may be empty.
struct Origin {
  RunOrder order;
  std::string run_url;
  /// The last commit of the pull or merge request.
  std::string head_commit;
  /// As `SourceLinks` takes it.
  std::string files_url;
};

/// In the order of `report`. Throws an Error without a place if there are none, or so many that
/// they would flood the pull request.
std::vector<Subject> subjects_of(const Report& report);

/// The comment with its marker, in at most `limit` bytes if the verdict and the closing advice fit.
/// No text of the report can act as markup.
std::string render_comment(const Subject& subject, const Origin& origin, std::size_t limit);

}  // namespace perfgate::forge
