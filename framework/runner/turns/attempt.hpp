#pragma once

#include <optional>
#include <random>
#include <span>
#include <vector>

#include "framework/runner/turns/company.hpp"
#include "framework/runner/turns/together.hpp"

namespace perfgate {

/// One try at a batch, from its launches to its samples.
class Attempt {
 public:
  struct Side {
    Company::Member* source = nullptr;
    const FirstRun* first = nullptr;
    /// One for each order.
    std::vector<Job> jobs;
    std::vector<Sample> samples;
  };

  explicit Attempt(std::vector<Side> sides) : sides_(std::move(sides)) {}

  /// Returns what disturbed the GPU, if anything did. Throws a Collision.
  std::optional<Problem> run(std::span<const RunOrder> orders, std::mt19937& random);

  Sample take_sample(std::size_t side, std::size_t order) {
    return std::move(sides_[side].samples[order]);
  }
  /// Renames the logs, for runs that are not kept.
  void set_aside() const;

 private:
  std::vector<Round> prepare(std::span<const RunOrder> orders, std::mt19937& random);

  std::vector<Side> sides_;
};

}  // namespace perfgate
