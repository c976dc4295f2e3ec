#include "framework/diagnosis/sites/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "framework/diagnosis/sites/deeds.hpp"
#include "framework/diagnosis/sites/growth.hpp"
#include "framework/origins/costs.hpp"
#include "framework/origins/modules.hpp"
#include "framework/origins/source_stacks.hpp"
#include "framework/origins/stack_trees.hpp"
#include "framework/stats/outliers.hpp"

namespace perfgate::diagnosis {
namespace {

constexpr std::size_t k_most_sites = 5;
constexpr std::size_t k_most_callers = 4;
/// Of what all lines added.
constexpr double k_least_blame = 0.05;
/// Of a cause's time. Origin runs that show less did not have the slowdown that the gate saw.
constexpr double k_least_reproduced = 0.2;
/// The modules that are named added so much of what a site's did.
constexpr double k_named_modules_part = 0.8;
/// More changed lines than this are no lead.
constexpr std::size_t k_most_suspects = 3;

/// As a user sees it: that of light runs, if there are any.
double unprobed_wall_time(const Measurement& side) {
  const Series* wall = find_series(side, "wall_time");
  return wall != nullptr && wall->light && !wall->light->empty() ? stats::typical(*wall->light)
                                                                 : typical_of(side, "wall_time");
}

/// From the host times of an origin run, which is slower than the rest, to those of a typical run.
double pace_of(const Origins& origins, double wall_time) {
  return origins.wall_time > 0 && wall_time > 0 ? wall_time / origins.wall_time : 1;
}

/// The line that answers for `stack`. A pause may call back into the user's code, so the line that
/// began it, if `cause` names that, answers for all below.
std::size_t answering_for(const Stack& stack, const Cause& cause, const OriginDiff& diff) {
  const auto first = std::ranges::find_if(stack.lines, [&](std::uint32_t id) {
    const SourceLine& line = diff.current.lines[id];
    return cause.ranking->blames_fork
               ? !line.in_library && diff.is_new(id)
               : std::ranges::count(cause.sites, place_of(line), place_of) > 0;
  });
  return first != stack.lines.end() ? first - stack.lines.begin()
                                    : *answering_frame(stack, diff.current.lines);
}

/// The line of `stack` to blame: the one that answers for it, unless a changed line leads there. An
/// edited caller is passed over for a change in a function further down, but a new call is not.
std::size_t blamed_frame(const Stack& stack, std::size_t answering, const OriginDiff& diff) {
  bool passed_change = false;
  for (std::size_t frame = answering + 1; frame-- > 0;) {
    const std::uint32_t line = stack.lines[frame];
    if (diff.current.lines[line].in_diff == true) {
      return !passed_change || diff.is_new(line) ? frame : answering;
    }
    passed_change |= diff.current.changes.contains(line);
  }
  return answering;
}

/// All the growth that is put down to one line.
struct Blame {
  double amount = 0;
  double calls = 0;
  /// The part that added the most, and the place of the line in its stack.
  Growth most;
  const Stack* stack = nullptr;
  std::size_t frame = 0;
  std::set<std::string> modules;

  bool is_blocked() const {
    const Costs& spent = most.path->after;
    return cost_of(spent, costs::k_blocked) > cost_of(spent, costs::k_running);
  }
};

/// Threads that sleep at once each count that time. Beside a line of the user's that waits, a
/// library's own thread only waits for the same thing, as the one that pins a DataLoader's batches.
void drop_echoed_waits(std::vector<Blame>& blames, const Origins& current) {
  const auto is_library = [&](const Blame& blame) {
    return current.lines[blame.stack->lines[blame.frame]].in_library;
  };
  double own_waits = 0;
  for (const Blame& blame : blames) {
    own_waits += blame.is_blocked() && !is_library(blame) ? blame.amount : 0;
  }
  std::erase_if(blames, [&](const Blame& blame) {
    return blame.is_blocked() && is_library(blame) && blame.amount < 2 * own_waits;
  });
}

std::vector<Blame> blame_lines(const Cause& cause, const OriginDiff& diff) {
  const Ranking& ranking = *cause.ranking;
  const Yardstick yardstick(ranking, diff);
  std::map<std::uint32_t, Blame> by_line;
  for (const Growth& growth : find_growth(ranking, diff)) {
    const Stack* stack = std::ranges::max(
        growth.path->stacks, {}, [&](const Stack* one) { return yardstick.of(one->costs); });
    const std::size_t frame = blamed_frame(*stack, answering_for(*stack, cause, diff), diff);
    Blame& blame = by_line[stack->lines[frame]];
    blame.amount += growth.amount;
    blame.calls += growth.calls;
    if (growth.amount > blame.most.amount) {
      blame.most = growth;
      blame.stack = stack;
      blame.frame = frame;
    }
    for (const Stack* one : growth.path->stacks) {
      // Work of the root module, or of none.
      blame.modules.insert(one->modules.empty() ? "" : *one->modules.begin());
      blame.modules.insert(one->modules.begin(), one->modules.end());
    }
  }
  std::vector<Blame> blames;
  for (auto& [line, blame] : by_line) {
    if (blame.stack != nullptr) {
      blames.push_back(std::move(blame));
    }
  }
  if (yardstick.is_sampled()) {
    drop_echoed_waits(blames, diff.current);
  }
  std::ranges::stable_sort(blames, std::greater<>(), &Blame::amount);
  return blames;
}

/// Of the modules that a line ran in, what those that added the most have in common.
std::string module_of(const Blame& blame, const Yardstick& yardstick, const OriginDiff& diff) {
  std::multimap<double, std::string, std::greater<>> ranked;
  double all = 0;
  for (const std::string& module : blame.modules) {
    if (const double added = yardstick.added(diff.module(module)); added > 0) {
      ranked.emplace(added, module);
      all += added;
    }
  }
  std::vector<std::string> named;
  double sum = 0;
  for (auto entry = ranked.begin(); entry != ranked.end() && sum < k_named_modules_part * all;
       ++entry) {
    named.push_back(entry->second);
    sum += entry->first;
  }
  // A few samples fall on like modules by chance.
  if (yardstick.is_sampled() && sum < blame.amount / 2) {
    named.clear();
  }
  return common_module(named.empty() ? std::vector(blame.modules.begin(), blame.modules.end())
                                     : named);
}

std::optional<SourceLine> change_behind(const Stack& stack, std::size_t frame,
                                        const Origins& current) {
  for (const std::uint32_t line : std::views::reverse(std::span(stack.lines).first(frame + 1))) {
    if (const auto change = current.changes.find(line); change != current.changes.end()) {
      return change->second;
    }
  }
  return std::nullopt;
}

Site site_at(const Stack& stack, std::size_t frame, const Origins& current) {
  Site site{current.lines[stack.lines[frame]]};
  site.operator_name = stack.operator_name;
  if (const std::size_t answering = *answering_frame(stack, current.lines); answering != frame) {
    site.shows_at = current.lines[stack.lines[answering]];
  } else if (frame + 1 < stack.lines.size() && current.lines[stack.lines.back()].line > 0) {
    site.shows_at = current.lines[stack.lines.back()];
  }
  if (site.in_diff != true) {
    site.changed = change_behind(stack, frame, current);
  }
  for (const std::uint32_t line : std::views::reverse(std::span(stack.lines).first(frame))) {
    if (!current.lines[line].in_library && site.callers.size() < k_most_callers) {
      site.callers.push_back(current.lines[line]);
    }
  }
  return site;
}

/// The function that the blamed line calls, unless that is a decorator's or has no name.
std::string callee_of(const Blame& blame, const Origins& current) {
  const std::vector<std::uint32_t>& lines = blame.stack->lines;
  if (blame.frame + 1 == lines.size()) {
    return "";
  }
  const std::string& text = current.lines[lines[blame.frame]].text;
  const SourceLine& called = current.lines[lines[blame.frame + 1]];
  const std::string& name = called.function;
  const bool is_implied = name == "forward" || name.starts_with("__");
  const bool is_wrapper =
      called.in_library && !is_implied && !text.empty() && text.find(name) == std::string::npos;
  return is_wrapper || name.find_first_of("<(") != std::string::npos ? "" : name;
}

Conduct conduct_of(const Blame& blame, const Yardstick& yardstick, const OriginDiff& diff) {
  const std::vector<std::uint32_t>& lines = blame.stack->lines;
  const CostPair& line = *blame.most.line;
  return {.callee = callee_of(blame, diff.current),
          .calls = blame.calls,
          .steps = diff.current.steps,
          .is_new = yardstick.is_sampled()
                        ? diff.is_new(lines[blame.frame]) &&
                              diff.current.lines[lines[blame.frame]].in_diff != false
                        : yardstick.of(line.before) == 0,
          .is_blocked = blame.is_blocked()};
}

/// As the check on wall time shows it, if there is one.
double added_wall_time(const Evidence& evidence) {
  for (const Check& check : evidence.checks()) {
    if (check.budget.metric == "wall_time" && check.budget.scope == Scope{} && check.change) {
      return *check.current - *check.baseline;
    }
  }
  return unprobed_wall_time(evidence.current()) - unprobed_wall_time(evidence.baseline());
}

/// The most time that the sites of `cause` may claim.
double time_to_share(const Cause& cause, std::optional<double> share, const Evidence& evidence) {
  if (cause.is_absorbed || cause.is_timed_by_checks) {
    return cause.time;
  }
  const double measured = std::max(evidence.added_time(), evidence.metric("kernel_time").rise());
  // Kernels may grow into what was idle time, or fail a budget of their own while others shrink.
  if (cause.ranking->by == Ranking::By::gpu_time) {
    return share && measured > 0 ? std::min(cause.time, measured) : cause.time;
  }
  const double on_clock = added_wall_time(evidence);
  return std::min(cause.time, evidence.alarming_time() > 0 && on_clock > 0
                                  ? share.value_or(1) * on_clock
                                  : measured);
}

std::vector<Site> ranked_sites(const Cause& cause, std::optional<double> share,
                               const Evidence& evidence) {
  const OriginDiff& diff = *evidence.origins();
  const Ranking& ranking = *cause.ranking;
  const Yardstick yardstick(ranking, diff);
  const std::vector<Blame> blames = blame_lines(cause, diff);
  double all = 0;
  for (const Blame& blame : blames) {
    all += blame.amount;
  }
  // Calls share the time that their cause has. Times are their own, as far as that goes.
  const double limit = time_to_share(cause, share, evidence);
  const double pace =
      yardstick.is_sampled()
          ? std::min(1.0, pace_of(diff.current, unprobed_wall_time(evidence.current())))
          : 1;
  const bool is_timed = yardstick.counted() == nullptr;
  const double time = is_timed ? std::min(limit, all * pace) : limit;
  if (is_timed && (limit <= 0 || time < k_least_reproduced * limit)) {
    return {};
  }
  std::vector<Site> sites;
  for (const Blame& blame : blames) {
    if (sites.size() == k_most_sites || blame.amount < k_least_blame * all) {
      break;
    }
    Site& site = sites.emplace_back(site_at(*blame.stack, blame.frame, diff.current));
    site.module = module_of(blame, yardstick, diff);
    if (time >= 1) {
      site.added_time = std::floor(time * blame.amount / all);
      site.share = share ? std::optional(*share * *site.added_time / limit) : std::nullopt;
    }
    site.summary = summary_of(site, ranking, conduct_of(blame, yardstick, diff));
  }
  return sites;
}

/// Memory is kept by a line that need neither allocate nor launch, so only the diff can tell which.
std::vector<Site> few_changes(const Origins& current) {
  std::map<std::string, Site> changes;
  for (const auto& [line, change] : current.changes) {
    changes.try_emplace(place_of(change), Site{change});
  }
  std::vector<Site> sites;
  for (auto& [place, site] : changes) {
    site.summary =
        changes.size() == 1
            ? "is the only change that was seen in the measured functions"
            : fmt::format("is one of {} changes that were seen in the measured functions",
                          changes.size());
    sites.push_back(std::move(site));
  }
  sites.resize(sites.size() <= k_most_suspects ? sites.size() : 0);
  return sites;
}

/// `site`, whose file is as the program named it, with the name that origins have for that file.
Site in_tree(Site site, const Measurement& current) {
  const std::string given = "/" + site.file;
  if (site.file.starts_with('/')) {
    site.file = Path(site.file).filename();
  }
  for (const SourceLine& line :
       current.origins ? current.origins->lines : std::span<const SourceLine>()) {
    if (!line.file.empty() &&
        (given.ends_with("/" + line.file) || ("/" + line.file).ends_with(given))) {
      site.file = line.file;
      site.in_library = line.in_library;
      if (line.line == site.line) {
        static_cast<SourceLine&>(site) = line;
        break;
      }
    }
  }
  return site;
}

}  // namespace

std::vector<Site> sites_of(Cause cause, std::optional<double> share, const Evidence& evidence) {
  for (Site& given : cause.sites) {
    given = in_tree(given, evidence.current());
  }
  std::vector<Site> sites;
  if (cause.ranking && evidence.origins() != nullptr) {
    if (cause.ranking->by == Ranking::By::memory) {
      sites = few_changes(evidence.origins()->current);
    }
    if (sites.empty()) {
      sites = ranked_sites(cause, share, evidence);
    }
  }
  for (Site& site : cause.sites) {
    if (std::ranges::count(sites, place_of(site), place_of) == 0) {
      sites.push_back(std::move(site));
    }
  }
  return sites;
}

void report_origins(WorkloadReport& report, const Evidence& evidence) {
  const Measurement& baseline = evidence.baseline();
  const Measurement& current = evidence.current();
  const bool is_paired = report.baseline && report.baseline->paired;
  if (const OriginDiff* diff = evidence.origins()) {
    const double before = typical_of(baseline, "wall_time") / diff->scale;
    report.stacks = stack_trees(*diff, {pace_of(diff->baseline, before),
                                        pace_of(diff->current, typical_of(current, "wall_time"))});
  } else if (!current.why_no_origins.empty()) {
    report.why_no_origins =
        fmt::format("No line is named, since there are no origins: {}.", current.why_no_origins);
  } else if (current.origins && !baseline.why_no_origins.empty()) {
    report.why_no_origins = fmt::format("No line is named, since the {} has no origins: {}.",
                                        is_paired ? "base" : "baseline", baseline.why_no_origins);
  } else if (current.origins) {
    report.why_no_origins =
        is_paired ? "No line is named, since the base has no origins."
                  : "No line is named, since the baseline was stored without origins. 'perfgate "
                    "bless SUITE' stores them, and --against REF records both sides.";
  }
}

}  // namespace perfgate::diagnosis
