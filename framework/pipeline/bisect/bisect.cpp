#include "framework/pipeline/bisect/bisect.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "framework/base/text.hpp"
#include "framework/formats/bisect_json.hpp"
#include "framework/formats/summary_file.hpp"
#include "framework/history/trend.hpp"
#include "framework/pipeline/bisect/checkouts.hpp"
#include "framework/pipeline/bisect/search.hpp"
#include "framework/pipeline/output_folder.hpp"
#include "framework/system/atomic_file.hpp"

namespace perfgate {
namespace {

/// Of the weight that commits start with. The rest is spread evenly, so that a history that
/// misleads costs some trials and no more.
constexpr double k_trust_in_history = 0.9;
/// Before the good end, for the history to learn the noise from.
constexpr std::size_t k_earlier_commits = 100;

std::string end_named(const Path& repository, const char* flag, const std::string& name) {
  const std::optional<std::string> commit = find_commit(repository, name);
  if (!commit) {
    throw Error(flag, fmt::format("git finds no commit '{}'", name),
                "run in the project's checkout; if that is shallow, run 'git fetch --unshallow'");
  }
  return *commit;
}

/// From the good end on.
std::vector<Commit> line_between(const Path& repository, const BisectOptions& options) {
  const std::string good = end_named(repository, "--good", options.good);
  const std::string bad = end_named(repository, "--bad", options.bad);
  if (good == bad || !is_ancestor(repository, good, bad)) {
    throw Error("--good", fmt::format("'{}' does not come before '{}'", options.good, options.bad),
                is_shallow(repository) ? "this clone is shallow: run 'git fetch --unshallow'"
                                       : "name an earlier commit that the bad one builds on");
  }
  std::vector<Commit> line = first_parent_line(repository, good, 1);
  std::ranges::move(first_parent_line(repository, good + ".." + bad), std::back_inserter(line));
  if (const auto fork = find_commit(repository, line.at(1).id + "^"); fork != good) {
    throw Error(
        "--good",
        fmt::format("'{}' is on a branch that was merged into '{}', not on its first-parent line",
                    options.good, options.bad),
        fmt::format("name a commit of that line, such as {}, where the branch left it",
                    short_id(fork.value_or(line[1].id))));
  }
  return line;
}

std::string identity_of(const std::vector<Workload>& workloads, const std::vector<Commit>& line) {
  std::string terms;
  for (const Workload& workload : workloads) {
    terms += workload.suite + "/" + workload.name + workload.command.shown +
             read_file(workload.place.file);
    for (const auto& [name, setting] : workload.env) {
      terms += name + "=" + setting.shown;
    }
  }
  return fmt::format("{}..{} {}", line.front().id, line.back().id, checksum_of(terms));
}

/// Each worsening of `target` in `track` shares its size among the commits of its range. `line` is
/// the end of the track's own, which has `earlier` commits before it.
void add_suspicion(std::vector<double>& line, std::size_t earlier, const history::Track& track,
                   const BisectTarget& target) {
  const history::TrackedFigure* figure = track.find({target.metric, target.scope});
  const auto trend = figure != nullptr ? history::Trend::of(track, *figure) : std::nullopt;
  for (const stats::Shift& shift : trend ? trend->shifts() : std::span<const stats::Shift>()) {
    const Move move = trend->move_of(shift);
    const double part = (move.after - move.before) / (target.bad - target.good);
    for (std::size_t commit = std::max(move.leaves, earlier) + 1;
         part > 0 && commit <= move.arrives; ++commit) {
      line[commit - earlier] += part / static_cast<double>(move.arrives - move.leaves);
    }
  }
}

std::vector<double> weights_from_history(const Path& repository, const std::string& location,
                                         const std::vector<Commit>& line,
                                         const BisectTarget& target,
                                         const history::OnDamage& on_damage) {
  std::vector<Commit> longer =
      first_parent_line(repository, line.front().id, k_earlier_commits + 1);
  const std::size_t earlier = longer.size() - 1;
  longer.insert(longer.end(), line.begin() + 1, line.end());
  const history::History history({repository, location}, std::move(longer), on_damage);
  std::vector<double> weights(line.size());
  for (const auto& [name, track] : history.tracks()) {
    if (name.suite == target.suite && name.workload == target.workload) {
      add_suspicion(weights, earlier, track, target);
    }
  }
  const double total = std::max(1.0, std::accumulate(weights.begin(), weights.end(), 0.0));
  for (double& weight : weights) {
    weight = k_trust_in_history * weight / total +
             (1 - k_trust_in_history) / static_cast<double>(line.size());
  }
  return weights;
}

}  // namespace

BisectResult bisect(const std::vector<Workload>& workloads, const BisectOptions& options,
                    const Progress& progress, const history::OnDamage& on_damage) {
  const Path repository = project_root(workloads.at(0).folder);
  BisectResult result{line_between(repository, options)};
  const std::vector<Commit>& line = result.commits;
  const OutputFolder out(options.out, [&](std::string_view step) { progress(workloads[0], step); });
  const Path file = options.out / "bisect.json";
  result.progress.identity = identity_of(workloads, line);
  if (std::filesystem::exists(file)) {
    if (auto kept =
            parse_bisect_progress(read_file(file), file, result.progress.identity, line.size())) {
      result.progress = std::move(*kept);
      progress(workloads[0], "going on after " + counted(result.progress.trials.size(), "trial"));
    }
  }

  Checkouts checkouts(workloads);
  const auto compare = [&](const Workload& workload, stats::CommitPair pair, Stop stop) {
    const std::string& base = line[pair.base].id;
    const std::string& head = line[pair.head].id;
    const auto announce = [&](const Workload& at_work, std::string_view step) {
      progress(at_work, fmt::format("{} against {}, {}", short_id(head), short_id(base), step));
    };
    return checkouts.compare(workload, base, head,
                             {options.out, announce, stop, count_limits(workload.budgets)});
  };
  const auto weigh = [&](const BisectTarget& target) {
    return weights_from_history(repository, options.history, line, target, on_damage);
  };
  const auto keep = [&](const BisectProgress& so_far) {
    write_file(file, format_bisect_progress(so_far));
  };
  search_commits(workloads, {compare, weigh, keep}, result);

  if (result.report) {
    result.report->revision = {line[result.share ? result.candidates.back() : line.size() - 1].id};
    out.write_reports(*result.report);
  }
  std::filesystem::remove(file);
  return result;
}

}  // namespace perfgate
