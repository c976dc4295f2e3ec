#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/runner/nodes/part.hpp"

namespace perfgate {

/// Makes of several parts' figures those that one trace of all their processes would give. Only
/// `wall_time` differs, since there is no common clock: it is that of the longest chain of parts
/// that ran one after another.
class FigureJoin {
 public:
  void add(Part part);

  Sample finish() &&;

  /// One part's value of a figure.
  struct Share {
    double value = 0;
    double weight = 1;
    Tenure tenure;
    /// The same for parts that started together on the same GPUs.
    std::size_t seat = 0;
  };

 private:
  struct Shares {
    std::vector<Share> all;
    /// Whether a part that lacks a value makes that of the others too small.
    bool is_spoilt = false;
  };

  void add_scope(const Subject& subject, const Sample::Entry& entry, const Part& part, Share share);
  void add_events(const Subject& subject, const Sample::Entry& entry, const Part& part);

  Sample sample_;
  std::map<Subject, std::map<std::string, Shares>> shares_;
  std::map<std::pair<int, std::set<std::string>>, std::size_t> seats_;
  std::vector<Lengths> steps_;
  std::map<Subject, std::vector<Lengths>> occurrences_;
};

}  // namespace perfgate
