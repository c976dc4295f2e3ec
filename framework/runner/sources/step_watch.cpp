#include "framework/runner/sources/step_watch.hpp"

#include <algorithm>
#include <chrono>

#include "framework/trace/steps.hpp"
#include "framework/trace/test_cases.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;

/// The least wait, so that a goal which is nearly reached is not taken to be.
constexpr Nanos k_soon = 1ns;
/// A loop may speed up once it is warm.
constexpr Nanos k_longest_wait = 5s;

/// Set-up has loops too, over a model's layers or a checkpoint's tensors. A loop that nobody
/// vouches for must outlast those, and far more so where another was expected.
Nanos time_to_trust(const StepMarker& found, const std::optional<StepMarker>& expected) {
  if (found.is_declared() || (expected && mark_the_same(found, *expected))) {
    return {};
  }
  return expected ? 30s : 3s;
}

}  // namespace

bool StepWatch::look() {
  const Nanos now = std::chrono::system_clock::now().time_since_epoch();
  if (result_ || now < next_look_) {
    return result_.has_value();
  }
  // Set-up may make an empty copy, whose record is only worth waiting for in the window. So a first
  // reading waits for none, to find where that opens.
  Snapshot snapshot = read_live_spool(spool_, now, now);
  Nanos left = time_left(snapshot);
  if (left == Nanos{}) {
    const Nanos opening = select_window(snapshot.trace, goal_.window)->open_time().hull()->start;
    snapshot = read_live_spool(spool_, now, opening);
    left = time_left(snapshot);
  }
  // A file that grows while it is read can seem damaged, but not twice in the same way.
  const std::vector<Problem>& losses = snapshot.trace.losses;
  const bool is_lost = losses == std::exchange(last_losses_, losses) && !losses.empty();
  if (is_lost || left == Nanos{}) {
    result_ = std::move(snapshot);
    return true;
  }
  // Looks take a tenth of the time at most, and so all of them about as long as the last.
  const Nanos cost = std::chrono::system_clock::now().time_since_epoch() - now;
  next_look_ = now + std::max(std::min(left, k_longest_wait), 10 * cost);
  return false;
}

Nanos StepWatch::time_left(const Snapshot& snapshot) const {
  if (!snapshot.trace.losses.empty()) {
    return k_soon;
  }
  // The last step that is seen may be unfinished.
  Window window = goal_.window;
  const std::size_t wanted = ++window.max_steps.value();
  const std::optional<TraceView> view = select_window(snapshot.trace, window);
  if (!view || !view->steps().marker || (goal_.spares_cases && is_of_cases(snapshot.trace))) {
    return k_soon;
  }
  const Nanos least = std::max(goal_.least, time_to_trust(*view->steps().marker, window.marker));
  Nanos left{};
  bool any_is_done = false;
  for (const auto& [process, held] : steps_within(*view)) {
    if (held.empty()) {
      continue;
    }
    const Nanos latest = view->steps().times.at(process).back().end;
    const Nanos so_far = latest - held.front().start;
    const Nanos each = (held.back().end - held.front().start) / std::ssize(held);
    // It has stopped stepping, as a parent has that waits for its child.
    if (snapshot.whole_until - latest > std::max<Nanos>(1s, 20 * each) &&
        (held.size() < wanted || so_far < least)) {
      continue;
    }
    const bool is_done = held.size() >= wanted && held.back().start <= snapshot.whole_until;
    const auto to_come = static_cast<double>(wanted - std::min(wanted, held.size()));
    const auto rest = std::min<std::chrono::duration<double>>(each * to_come, k_longest_wait);
    left = std::max({left, least - so_far, is_done ? Nanos{} : k_soon, duration_cast<Nanos>(rest)});
    any_is_done |= is_done;
  }
  return any_is_done ? left : std::max(left, k_soon);
}

}  // namespace perfgate
