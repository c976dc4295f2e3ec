#include "framework/stats/bisection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framework/stats/summary.hpp"

namespace perfgate::stats {
namespace {

/// A suspect that is this likely is held against its parent.
constexpr double k_likely = 0.85;
/// In standard errors: how far above zero a commit's own step must be.
constexpr double k_confirming_distance = 3.5;
/// A commit that makes less of the ends' difference is not the answer.
constexpr double k_least_share = 0.3;
/// No noisy trial counts for more than these odds, since a disturbed machine can make any one
/// wrong.
constexpr double k_most_odds = 60;
/// After so many likely suspects were cleared, there is no single step. One is enough where commits
/// have been seen part of the way.
constexpr std::ptrdiff_t k_most_cleared = 3;
constexpr std::size_t k_most_trials = 48;

/// That of a median, which no outlier moves.
double error_of_median(double noise, std::size_t rounds) {
  return 1.2 * noise / std::sqrt(static_cast<double>(rounds));
}

}  // namespace

Bisection::Bisection(std::vector<double> weights, std::vector<Trial> trials,
                     std::set<std::size_t> skipped)
    : weights_(std::move(weights)), trials_(std::move(trials)), skipped_(std::move(skipped)) {}

std::optional<CommitPair> Bisection::next() const {
  if (found() || is_spread_out() || trials_.size() >= k_most_trials) {
    return std::nullopt;
  }
  const std::vector<Suspect> all = suspects();
  if (const Suspect likeliest = std::ranges::max(all, {}, &Suspect::probability);
      likeliest.probability >= k_likely) {
    return likeliest.pair;
  }
  std::pair<double, std::size_t> nearest_to_half{HUGE_VAL, 0};
  double up_to = 0;
  for (const auto& [pair, probability] : all) {
    up_to += probability;
    nearest_to_half = std::min(nearest_to_half, {std::abs(up_to - 0.5), pair.head});
  }
  return CommitPair{0, nearest_to_half.second};
}

int Bisection::rounds_needed() const {
  constexpr double wanted_distance = 4;
  const double step = *median(trials_.front().differences);
  return static_cast<int>(
      std::min(std::ceil(std::pow(wanted_distance * error_of_median(noise(), 1) / step, 2)), 1e6));
}

std::optional<CommitPair> Bisection::found() const {
  const Suspect likeliest = std::ranges::max(suspects(), {}, &Suspect::probability);
  return standing_of(likeliest.pair) == Standing::confirmed ? std::optional(likeliest.pair)
                                                            : std::nullopt;
}

std::vector<std::size_t> Bisection::candidates() const {
  constexpr double negligible = 0.002;
  const std::optional<CommitPair> answer = found();
  const bool may_be_any = count_cleared() > 0;
  std::vector<std::size_t> commits;
  for (const auto& [pair, probability] : suspects()) {
    const double even_share = 1 / static_cast<double>(weights_.size());
    if (answer ? pair == *answer
               : may_be_any || probability >= std::min(negligible, even_share / 2)) {
      for (std::size_t commit = pair.base + 1; commit <= pair.head; ++commit) {
        commits.push_back(commit);
      }
    }
  }
  return commits;
}

double Bisection::share_of(const CommitPair& pair) const {
  const std::vector<double> own = differences_of(pair);
  const std::vector<double>& of_ends = trials_.front().differences;
  const double error =
      std::hypot(error_of_median(noise(), own.size()), error_of_median(noise(), of_ends.size()));
  return std::abs(*median(own) - *median(of_ends)) > k_confirming_distance * error
             ? *median(own) / *median(of_ends)
             : 1;
}

/// The deviation of one round's difference, from the gaps between the rounds of each trial.
double Bisection::noise() const {
  std::vector<double> gaps;
  for (const auto& [pair, differences] : trials_) {
    for (std::size_t i = 0; i < differences.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(differences.size(), i + 16); ++j) {
        gaps.push_back(std::abs(differences[i] - differences[j]));
      }
    }
  }
  constexpr double median_gap_of_normals = 0.954;
  return median(gaps).value_or(0) / median_gap_of_normals;
}

std::vector<double> Bisection::differences_of(const CommitPair& pair) const {
  std::vector<double> all;
  for (const Trial& trial : trials_) {
    if (trial.pair == pair) {
      all.insert(all.end(), trial.differences.begin(), trial.differences.end());
    }
  }
  return all;
}

Bisection::Standing Bisection::standing_of(const CommitPair& pair) const {
  const std::vector<double> differences = differences_of(pair);
  if (differences.empty()) {
    return Standing::open;
  }
  const double step = *median(differences);
  const double error = error_of_median(noise(), differences.size());
  const double least = k_least_share * *median(trials_.front().differences);
  if (pair == trials_.front().pair || (step >= least && step > k_confirming_distance * error)) {
    return Standing::confirmed;
  }
  return step + 2 * error < least ? Standing::cleared : Standing::open;
}

std::vector<Bisection::Suspect> Bisection::suspects() const {
  // Of several steps, the search is for the first.
  const std::vector<double> part_way = levels_part_way();
  const double step =
      part_way.empty() ? *median(trials_.front().differences) : std::ranges::min(part_way);
  // Each trial speaks for or against all the commits that lie between its two.
  const double deviation = noise();
  const double most = std::log(deviation > 0 ? k_most_odds : 1e6);
  std::vector<double> evidence(weights_.size());
  for (const auto& [pair, differences] : trials_) {
    const double error = std::max(error_of_median(deviation, differences.size()), 1e-6 * step);
    const double excess = *median(differences) - step / 2;
    const double log_odds = std::clamp(step * excess / (error * error), -most, most);
    for (std::size_t commit = pair.base + 1; commit <= pair.head; ++commit) {
      evidence[commit] += log_odds;
    }
  }

  const double top = *std::max_element(evidence.begin() + 1, evidence.end());
  std::vector<Suspect> all;
  Suspect suspect;
  double total = 0;
  for (std::size_t commit = 1; commit < weights_.size(); ++commit) {
    suspect.probability += weights_[commit] * std::exp(evidence[commit] - top);
    if (!skipped_.contains(commit)) {
      suspect.pair.head = commit;
      total += suspect.probability;
      all.push_back(std::exchange(suspect, {{commit}}));
    }
  }
  for (Suspect& one : all) {
    one.probability /= total;
  }
  return all;
}

std::ptrdiff_t Bisection::count_cleared() const {
  // Halving also compares the first suspect with its parent, without suspecting it.
  return std::ranges::count_if(suspects(), [&](const Suspect& one) {
    return one.pair.base > 0 && standing_of(one.pair) == Standing::cleared;
  });
}

std::vector<double> Bisection::levels_part_way() const {
  const auto& [ends, of_ends] = trials_.front();
  const double step = *median(of_ends);
  const double deviation = noise();
  std::vector<double> levels;
  for (const auto& [pair, differences] : trials_) {
    const double level = *median(differences);
    const double error = std::hypot(error_of_median(deviation, differences.size()),
                                    error_of_median(deviation, of_ends.size()));
    if (pair.base == ends.base &&
        std::min(level, step - level) >
            std::max(k_confirming_distance * error, k_least_share * step)) {
      levels.push_back(level);
    }
  }
  return levels;
}

bool Bisection::is_spread_out() const {
  return count_cleared() >= (levels_part_way().size() > 1 ? 1 : k_most_cleared);
}

}  // namespace perfgate::stats
