#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "framework/model/environment.hpp"
#include "framework/model/step_marker.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

/// What stands for the GPU of a workload that needs none, and of one that did not name its own.
inline constexpr const char* k_no_gpu = "host";
inline constexpr const char* k_unknown_gpu = "unknown";

/// Raised whenever a release measures a figure in another way than the one before.
inline constexpr int k_definitions = 2;

/// Of what, where and how samples were taken. It holds no secrets.
struct Provenance {
  std::string suite;
  std::string workload;
  /// The baseline's folder: the GPU model as a slug, "host" or "unknown".
  std::string gpu;
  /// The file that defines it, as `path_in_project` gives it; empty if unknown.
  std::string suite_file;
  Revision revision;
  Environment environment;

  /// As the suite spells them.
  std::string source;
  std::string window;
  std::string command;
  std::map<std::string, std::string> env;
  /// How the first run's steps were found, if it had any, and how many the window left out.
  std::optional<StepMarker> step_marker;
  int warm_up_steps = 0;
  /// How many launches of each kernel and shape a counter run profiles; zero if unknown.
  int counter_launches = 0;

  /// In UTC: "2026-01-31T12:00:00Z".
  std::string date;
  /// Within that second, which orders measurements of one date.
  int millisecond = 0;

  /// The `k_definitions` of the perfgate that took them.
  int definitions = k_definitions;
  /// The metrics to which earlier definitions would have given other values. Not stored.
  std::set<std::string> redefined;

  /// Why runs were thrown away and taken again, a phrase for each.
  std::vector<std::string> discards;
  /// What disturbed a run that was kept all the same. Only exact figures then compare.
  std::string tolerated;
  /// Why runs that were to take turns did not, and why none could be alive beside another after
  /// all: a phrase each, or empty. Not stored.
  std::string why_no_turns;
  std::string why_alone;
  /// How many processes every run left running or asleep when it ended.
  int unfinished = 0;

  bool operator==(const Provenance&) const = default;
};

}  // namespace perfgate
