#include "framework/runner/turns/company.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/runner/turns/attempt.hpp"
#include "framework/runner/turns/batch.hpp"

namespace perfgate {
namespace {

/// At a batch whose GPU is disturbed.
constexpr int k_most_tries = 2;

bool is_traced_in_turns(const RunOrder& order) {
  return order.kind == RunKind::traced && order.in_turns;
}

std::string describe(std::span<const RunOrder> orders, std::size_t sides) {
  if (std::ranges::any_of(orders, &RunOrder::in_turns)) {
    return counted(orders.size(), "pair") + " of runs, in turns";
  }
  return counted(orders.size() * sides, "run") + ", started together";
}

}  // namespace

std::vector<RunKind> Company::take_ahead(std::vector<RunOrder> wanted, Company* partner,
                                         const Announce& on_start) {
  std::vector<Company*> sides{this};
  if (partner != nullptr) {
    sides.push_back(partner);
  }
  if (wanted.empty() || !why_alone_.empty() ||
      !std::ranges::all_of(sides, &Company::knows_first_run)) {
    return {};
  }
  std::vector<const FirstRun*> firsts(sides.size());
  std::ranges::transform(sides, firsts.begin(), [](const Company* side) { return &*side->first_; });
  Batch batch = plan_batch(wanted, firsts);
  why_no_turns_ = batch.why_no_turns.empty() ? why_no_turns_ : batch.why_no_turns;
  // The first run makes way for the first in turns.
  if (!has_traced_turns_ && std::ranges::any_of(batch.orders, is_traced_in_turns)) {
    wanted.insert(wanted.begin(), *std::ranges::find_if(batch.orders, is_traced_in_turns));
    batch = plan_batch(wanted, firsts);
  }
  if (batch.orders.empty()) {
    return {};
  }

  const Launcher& launcher = source_->launcher();
  on_start(describe(batch.orders, sides.size()));
  why_alone_ = launcher.with_origin({take(batch.orders, sides)}).cause;
  if (!why_alone_.empty()) {
    launcher.announce("taking the runs one by one: " + why_alone_);
    return {};
  }
  has_traced_turns_ |= std::ranges::any_of(batch.orders, is_traced_in_turns);
  std::vector<RunKind> kinds(batch.orders.size());
  std::ranges::transform(batch.orders, kinds.begin(), &RunOrder::kind);
  return kinds;
}

std::string Company::take(std::span<const RunOrder> orders, std::span<Company* const> sides) {
  std::vector<Attempt::Side> fresh;
  for (const Company* side : sides) {
    fresh.push_back({side->source_, &*side->first_});
  }
  std::optional<Problem> disturbance;
  for (int tries = 0; tries < k_most_tries; ++tries) {
    Attempt attempt(fresh);
    try {
      disturbance = attempt.run(orders, random_);
    } catch (const Collision& collision) {
      attempt.set_aside();
      return collision.what();
    }
    if (!disturbance) {
      for (std::size_t side = 0; side < sides.size(); ++side) {
        for (std::size_t i = 0; i < orders.size(); ++i) {
          sides[side]->ready_[orders[i].kind].push_back(attempt.take_sample(side, i));
        }
      }
      return "";
    }
    attempt.set_aside();
    source_->launcher().announce("discarding the runs: " + disturbance->cause);
  }
  return disturbance->cause;
}

std::optional<Sample> Company::hand_out(RunKind kind) {
  std::deque<Sample>& ready = ready_[kind];
  if (ready.empty()) {
    return std::nullopt;
  }
  Sample sample = std::move(ready.front());
  ready.pop_front();
  return sample;
}

}  // namespace perfgate
