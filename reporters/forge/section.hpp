#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reporters/document/document.hpp"

/// A request has one comment, which all its jobs share. Each adds its own sections to those that it
/// finds there, so the comment is also where they are stored.
namespace perfgate::forge {

/// When a CI run began, relative to others. Zeros outside CI.
struct RunOrder {
  std::uint64_t run = 0;
  std::uint64_t attempt = 0;

  auto operator<=>(const RunOrder&) const = default;
};

/// From least to most in need of a look. `doubtful` is a pass with inconclusive checks, and
/// `reported` has no check that gates.
enum class Result { skipped, reported, passed, doubtful, undecided, failed };

/// What one job found for one suite on one GPU model.
struct Section {
  /// What tells the job from others of its run; may be empty.
  std::string gate;
  std::string suite;
  /// Empty for the workloads that were skipped.
  std::string gpu;
  RunOrder order;
  /// The request's last commit when the job ran.
  std::string commit;
  Result result = Result::failed;
  /// The headline's sentence.
  std::string summary;
  /// Whether its workloads never got to a GPU, so that it stands in for any that the job may use.
  bool is_stand_in = false;
  /// What follows the headline, as Markdown.
  std::string body;
  /// What `body` was made from, unless it was read back from a comment.
  doc::Blocks page;
};

/// The hidden first line of the comment.
inline constexpr std::string_view k_comment_marker = "<!-- perfgate -->\n";

/// Whether `comment` starts with a marker of perfgate's. One further down is only quoted.
bool has_marker(std::string_view comment);

/// `section` as hidden lines around `body`, from which `sections_in` gets it back.
std::string wrapped(const Section& section, std::string_view body);

/// Passes over any that an edit has damaged.
std::vector<Section> sections_in(std::string_view comment);

/// `sections` without those that others replace, or that are two commits behind; the newest first.
/// Of two that are as new, the earlier in `sections` stays.
std::vector<Section> surviving(std::vector<Section> sections);

/// Whether `sections` has one from the same job and run as `section`, on its suite and GPU.
bool holds(const std::vector<Section>& sections, const Section& section);

}  // namespace perfgate::forge
