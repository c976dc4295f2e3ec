#include "framework/diagnosis/sites/deeds.hpp"

#include <fmt/format.h>

#include <array>

#include "framework/diagnosis/phrases.hpp"

namespace perfgate::diagnosis {
namespace {

/// "in each step", "3 more times a step" or "40 more times".
std::string how_often(const Conduct& conduct) {
  const double steps = conduct.steps.value_or(0);
  const double each = steps > 0 ? conduct.calls / steps : 0;
  if (each < 0.9) {
    return conduct.calls < 1.5 ? "once more" : count_text(conduct.calls) + " more times";
  }
  if (each < 1.5) {
    return conduct.is_new ? "in each step" : "once more in each step";
  }
  if (each < 2.5) {
    return conduct.is_new ? "twice a step" : "twice more in each step";
  }
  return fmt::format("{} {}times a step", count_text(each), conduct.is_new ? "" : "more ");
}

std::string sync_deed(const Site& site) {
  for (const char* call : {".item(", ".tolist(", ".numpy(", ".cpu(", "synchronize("}) {
    if (site.text.find(call) != std::string::npos && !site.shows_at) {
      return fmt::format("calls {})", call);
    }
  }
  return "waits for the GPU";
}

std::string host_deed(const Conduct& conduct) {
  constexpr auto deeds =
      std::to_array<const char*>({"takes longer", "adds host work", "waits longer", "adds a wait"});
  const std::string deed = deeds.at((conduct.is_blocked ? 2 : 0) + (conduct.is_new ? 1 : 0));
  return conduct.callee.empty() ? deed : fmt::format("{} in {}()", deed, conduct.callee);
}

std::string deed_of(const Site& site, const Ranking& ranking, const Conduct& conduct) {
  using enum Ranking::By;
  const bool has_more_calls = conduct.calls >= 0.5;
  switch (ranking.by) {
    case syncs: return sync_deed(site) + " " + how_often(conduct);
    case copies: return has_more_calls ? "copies " + how_often(conduct) : "copies more data";
    case pageable_copies: return "copies pageable memory";
    case allocations:
    case memory: return "allocates " + how_often(conduct);
    case frees: return "gives memory back " + how_often(conduct);
    case launches: return "launches kernels " + how_often(conduct);
    case gpu_time: return conduct.is_new ? "launches new GPU work" : "launches slower GPU work";
    case host_time:
    case running:
    case blocked: break;
  }
  return host_deed(conduct);
}

}  // namespace

std::string summary_of(const Site& site, const Ranking& ranking, const Conduct& conduct) {
  std::string summary = ranking.deed.empty() ? deed_of(site, ranking, conduct) : ranking.deed;
  if (!site.module.empty()) {
    summary += fmt::format(", in the module `{}`", site.module);
  }
  if (site.added_time) {
    summary += ": " + time_text(*site.added_time);
  }
  if (site.share) {
    summary += fmt::format(", {} of the slowdown", percent_text(*site.share));
  }
  return summary;
}

}  // namespace perfgate::diagnosis
