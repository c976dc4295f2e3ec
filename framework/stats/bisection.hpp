#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

namespace perfgate::stats {

/// Two commits, by their places in a line of them.
struct CommitPair {
  std::size_t base = 0;
  std::size_t head = 0;

  bool operator==(const CommitPair&) const = default;
};

/// Paired runs of two commits.
struct Trial {
  CommitPair pair;
  /// By how much the head was worse in each round. Not empty.
  std::vector<double> differences;
};

/// Finds the commit at which a figure got worse, where any one trial may mislead.
///
/// It keeps a probability for each commit, and tries the one that halves it (Horstein's
/// probabilistic bisection), so that a wrong answer costs further trials and not the result. A
/// commit is named only once it is itself worse than its parent.
class Bisection {
 public:
  /// `weights` says how likely each commit is beforehand. The first is the good end, whose weight
  /// is ignored. The first of `trials` compares it with the last, and must show that to be worse.
  /// The `skipped` commits cannot be measured, and neither end is among them.
  Bisection(std::vector<double> weights, std::vector<Trial> trials, std::set<std::size_t> skipped);

  /// What to try next; nothing once no more can be learnt.
  std::optional<CommitPair> next() const;
  /// The rounds that let a trial tell the two levels apart.
  int rounds_needed() const;

  /// The neighbours, but for skipped commits, that were confirmed to differ.
  std::optional<CommitPair> found() const;
  /// The commits that it may be, in order.
  std::vector<std::size_t> candidates() const;
  /// The part of the ends' difference that trials of `pair` showed, of which there must be one.
  /// It is 1 unless noise cannot explain that it is not.
  double share_of(const CommitPair& pair) const;

 private:
  enum class Standing { open, confirmed, cleared };

  /// A commit that can be measured, with the skipped ones before it.
  struct Suspect {
    CommitPair pair;
    double probability = 0;
  };

  double noise() const;
  std::vector<double> differences_of(const CommitPair& pair) const;
  Standing standing_of(const CommitPair& pair) const;
  std::vector<Suspect> suspects() const;
  /// The likely suspects that proved no worse than their parents.
  std::ptrdiff_t count_cleared() const;
  /// What trials against the good end showed, where that is clearly between the two ends.
  std::vector<double> levels_part_way() const;
  /// Whether the difference builds up over many commits.
  bool is_spread_out() const;

  std::vector<double> weights_;
  std::vector<Trial> trials_;
  std::set<std::size_t> skipped_;
};

}  // namespace perfgate::stats
