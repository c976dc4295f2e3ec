#include "framework/history/creep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "framework/history/trend.hpp"
#include "reporters/check_text.hpp"

namespace perfgate::history {
namespace {

/// Of the commits of one range, and of the moves of one figure.
constexpr std::size_t k_most_named = 12;

bool is_beyond(double value, const Check& check) {
  const Budget& budget = check.budget;
  const double before = check.baseline.value_or(value);
  const auto exceeds = [&](double change, const std::optional<Allowance>& allowed) {
    return allowed && change > allowed->room_from(before) * (1 + 1e-9);
  };
  return value > budget.max.value_or(value) || value < budget.min.value_or(value) ||
         exceeds(value - before, budget.max_increase) ||
         exceeds(before - value, budget.max_decrease);
}

/// The first of the last points that are beyond the limit. A lone one within it does not end them.
std::size_t first_beyond(const Trend& trend, const Check& check, std::size_t earliest) {
  const std::span<const double> values = trend.values();
  std::size_t first = values.size() - 1;
  for (std::size_t end = first; end > earliest && first - end <= 1; --end) {
    first = is_beyond(values[end - 1], check) ? end - 1 : first;
  }
  return first;
}

/// Those after `leaves`, up to `arrives`.
std::string commits_between(std::span<const Commit> line, std::size_t leaves, std::size_t arrives) {
  const std::span<const Commit> commits =
      line.first(arrives + 1).subspan(std::min(leaves + 1, arrives));
  if (commits.size() > k_most_named) {
    return fmt::format("the {} commits from {} to {}", commits.size(), short_id(commits.front().id),
                       short_id(commits.back().id));
  }
  std::vector<std::string> ids;
  for (const Commit& commit : commits) {
    ids.push_back(short_id(commit.id));
  }
  return fmt::format("{}", fmt::join(ids, ", "));
}

/// The moves since `earliest` that lead the way of `rise`, with the last points if they are still
/// too few to be a shift. If those are not most of it, it is one move over all that time.
std::vector<Move> moves_behind(const Trend& trend, std::size_t earliest, double rise) {
  constexpr double deviations = 3;
  const std::span<const double> values = trend.values();
  std::vector<stats::Shift> shifts(trend.shifts().begin(), trend.shifts().end());
  const std::size_t fresh = trend.level_before(values.size(), deviations).front();
  if (fresh + 2 >= values.size() && fresh > (shifts.empty() ? 0 : shifts.back().arrives)) {
    shifts.push_back({fresh - 1, fresh, fresh, values[fresh - 1], values.back()});
  }
  std::vector<Move> moves;
  double explained = 0;
  for (const stats::Shift& shift : shifts) {
    if (shift.arrives > earliest && (shift.after > shift.before) == (rise > 0)) {
      moves.push_back(trend.move_of(shift));
      explained += (shift.after - shift.before) / rise;
    }
  }
  if (explained < 0.7 || moves.size() > k_most_named) {
    const std::size_t last = values.size() - 1;
    return {trend.move_of({earliest, last, last, values.back() - rise, values.back(), true})};
  }
  return moves;
}

std::string describe_move(const Move& move, Unit unit, std::span<const Commit> line) {
  const bool is_one = move.arrives <= move.leaves + 1;
  const char* const manner = move.is_gradual ? "over" : "in one of";
  return fmt::format("{} {} {}", change_text(move.before, move.after, unit), is_one ? "in" : manner,
                     commits_between(line, move.leaves, move.arrives));
}

}  // namespace

std::string describe_creep(const Check& check, const Track& track, std::span<const Commit> line,
                           const std::string& baseline) {
  const std::string lead = "The main branch is over its budget for " + check_name(check);
  const TrackedFigure* const figure = track.find(check.budget);
  const std::optional<Trend> trend = figure != nullptr ? Trend::of(track, *figure) : std::nullopt;
  if (!trend) {
    return fmt::format("{}: {}.", lead, check_sentence(check));
  }
  // The last point from before this baseline counted; a fixed limit may have been broken earlier.
  std::size_t earliest = trend->values().size() - 1;
  while (earliest > 0 &&
         (check.verdict == Verdict::over_budget || trend->run_at(earliest).baseline.empty() ||
          trend->run_at(earliest).baseline == baseline)) {
    --earliest;
  }
  const std::size_t first = first_beyond(*trend, check, earliest);
  std::string since =
      fmt::format("{} since {}{}: {}.", lead, short_id(line[trend->run_at(first).commit].id),
                  first == 0 ? " or earlier" : "", check_sentence(check));
  const double rise = *check.current - check.baseline.value_or(trend->values()[earliest]);
  if (first == 0 || rise == 0) {
    return since;
  }
  std::vector<std::string> parts;
  for (const Move& move : moves_behind(*trend, earliest, rise)) {
    parts.push_back(describe_move(move, check.unit, line));
  }
  return fmt::format("{} That came as {}.", since, fmt::join(parts, "; "));
}

}  // namespace perfgate::history
