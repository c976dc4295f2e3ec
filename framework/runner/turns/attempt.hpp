#pragma once

#include <optional>
#include <random>
#include <span>
#include <vector>

#include "framework/runner/turns/audit.hpp"
#include "framework/runner/turns/company.hpp"
#include "framework/runner/turns/together.hpp"

namespace perfgate {

/// One try at a batch, from its launches to its samples.
class Attempt {
 public:
  struct Side {
    Company::Member* source = nullptr;
    /// One for each order.
    std::vector<Job> jobs;
    std::vector<Sample> samples;
  };

  /// `batch` must outlive this, and have its sides in the same order.
  Attempt(std::vector<Side> sides, const Batch& batch) : sides_(std::move(sides)), batch_(&batch) {}

  /// Returns what disturbed the GPU, if anything did. Throws a Collision.
  std::optional<Problem> run(std::mt19937& random);

  std::vector<Side>& sides() { return sides_; }
  const BatchTimes& times() const { return times_; }
  /// Renames the logs, for runs that are not kept.
  void set_aside() const;

 private:
  std::vector<Round> prepare(std::mt19937& random);

  std::vector<Side> sides_;
  const Batch* batch_;
  BatchTimes times_;
};

}  // namespace perfgate
