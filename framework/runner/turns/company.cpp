#include "framework/runner/turns/company.hpp"

#include <algorithm>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/turns/attempt.hpp"

namespace perfgate {
namespace {

/// So many in turns tell more than the few more whole ones that their time would allow.
constexpr std::size_t k_telling_pairs = 3;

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

std::vector<RunKind> Company::take_ahead(const std::vector<RunOrder>& wanted, Company* partner,
                                         const AnnounceBatch& on_start) {
  std::vector<Company*> sides{this};
  if (partner != nullptr) {
    sides.push_back(partner);
  }
  if (wanted.empty() || !std::ranges::all_of(sides, &Company::knows_first_run)) {
    return {};
  }
  std::vector<RunKind> ready;
  while (ready.empty() && why_alone_.empty()) {
    const Batch batch = plan(wanted, sides);
    if (batch.orders.empty()) {
      break;
    }
    on_start(describe(batch.orders, sides.size()),
             {batch.orders.size(), batch.added_rounds, batch.each});
    ready = take(batch, sides);
  }
  return ready;
}

Batch Company::plan(std::vector<RunOrder> wanted, std::span<Company* const> sides) {
  std::vector<FirstRun> firsts(sides.size());
  std::ranges::transform(sides, firsts.begin(), [](const Company* side) { return *side->first_; });
  if (!lacks_time_for_turns_) {
    Batch batch = plan_with_checks(wanted, firsts);
    const std::size_t rounds =
        std::min(worth_taking(wanted, 1), k_telling_pairs) + batch.added_rounds;
    if (batch.orders.empty() || batch.added_rounds == 0 || ends_in_time(batch.each * rounds)) {
      return batch;
    }
    lacks_time_for_turns_ = true;
    why_no_turns_ = "--max-time leaves no time for the runs that turns add";
  }
  for (RunOrder& order : wanted) {
    order.in_turns = false;
  }
  return plan_batch(wanted, firsts);
}

Batch Company::plan_with_checks(std::vector<RunOrder> wanted, const std::vector<FirstRun>& firsts) {
  const Batch plain = plan_batch(wanted, firsts);
  why_no_turns_ = plain.why_no_turns.empty() ? why_no_turns_ : plain.why_no_turns;
  const auto one_more = [&](auto is_such) {
    const auto such = std::ranges::find_if(plain.orders, is_such);
    if (such != plain.orders.end()) {
      wanted.insert(wanted.begin(), *such);
    }
    return such != plain.orders.end();
  };
  // The first run makes way for the first in turns.
  const bool replaces_first = !has_traced_turns_ && one_more(is_traced_in_turns);
  const bool has_control = audit_.needs_control() && one_more(&RunOrder::in_turns);
  Batch batch = plan_batch(wanted, firsts);
  batch.has_control = has_control;
  batch.added_rounds = (replaces_first ? 1 : 0) + (has_control ? 1 : 0);
  return batch;
}

std::vector<RunKind> Company::take(const Batch& batch, std::span<Company* const> sides) {
  std::vector<Attempt::Side> parts;
  for (const Company* side : sides) {
    parts.push_back({side->source_});
  }
  Attempt attempt(std::move(parts), batch);
  std::string doubt;
  try {
    doubt = attempt.run(random_).value_or(Problem{}).cause;
  } catch (const Collision& collision) {
    doubt = collision.what();
    has_doubted_ = true;
  }
  const auto fault = doubt.empty() ? audit_.examine(batch, attempt.times()) : std::nullopt;
  if (fault == TurnsAudit::Fault::hidden_waits) {
    doubt = "it waits for reads or sleeps, which go on in a pause";
  } else if (fault == TurnsAudit::Fault::unequal_catching_up) {
    doubt = "one side has more to catch up on after a pause, as with work that goes by the clock";
    has_doubted_ = true;
    for (Company* side : sides) {
      side->has_voided_turns_ = true;
    }
  }
  if (!doubt.empty()) {
    attempt.set_aside();
    discard(doubt);
    return {};
  }

  std::vector<RunKind> kinds;
  for (std::size_t i = batch.has_control ? 1 : 0; i < batch.orders.size(); ++i) {
    const RunOrder& order = batch.orders[i];
    for (std::size_t side = 0; side < sides.size(); ++side) {
      sides[side]->ready_[order.kind].push_back(std::move(attempt.sides()[side].samples[i]));
    }
    kinds.push_back(order.kind);
    has_traced_turns_ |= is_traced_in_turns(order);
  }
  return kinds;
}

void Company::discard(const std::string& cause) {
  const Launcher& launcher = source_->launcher();
  const std::string shown = launcher.with_origin({cause}).cause;
  if (std::exchange(has_doubted_, true)) {
    why_alone_ = shown;
  }
  launcher.announce(
      (why_alone_.empty() ? "discarding the runs: " : "taking the runs one by one: ") + shown);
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
