#include "framework/runner/turns/batch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "framework/runner/turns/room.hpp"

namespace perfgate {
namespace {

/// A turn's length differs from the mean by up to this share.
constexpr double k_most_variation = 0.3;

std::string why_no_turns(std::span<const FirstRun> sides, const Room& room) {
  for (const FirstRun& side : sides) {
    if (!side.steps) {
      return side.why_no_turns;
    }
  }
  return room.rounds == 0 ? "both sides do not fit in " + room.limit : "";
}

/// What a round adds to the time of a batch.
std::chrono::duration<double> time_alone(std::span<const FirstRun> sides) {
  Nanos time{1};
  for (const FirstRun& side : sides) {
    time += side.lifetime - side.shared_time();
  }
  return time;
}

/// So many that starting them takes no longer than measuring them.
std::size_t worth_a_start_up(std::span<const FirstRun> sides) {
  return static_cast<std::size_t>(std::ceil(sides.front().shared_time() / time_alone(sides)));
}

/// Has runs wait before they initialise CUDA, so that one at a time takes the GPU's memory.
void keep_off_gpu(FirstRun& side) {
  side.hold = side.hold_before_cuda;
  side.gpu_memory = 0;
}

}  // namespace

Batch plan_batch(std::span<const RunOrder> wanted, std::vector<FirstRun> sides) {
  Room room = room_for(sides);
  Batch batch{.orders = {wanted.begin(), wanted.end()}};
  if (std::ranges::any_of(wanted, &RunOrder::in_turns)) {
    batch.why_no_turns = why_no_turns(sides, room);
  }
  if (room.rounds * sides.size() < 2) {
    std::ranges::for_each(sides, keep_off_gpu);
    room = room_for(sides);
  }
  for (RunOrder& order : batch.orders) {
    order.in_turns &= batch.why_no_turns.empty();
  }
  std::size_t count = 1;
  if (std::ranges::all_of(sides, [](const FirstRun& side) { return side.hold.has_value(); })) {
    count = worth_taking(wanted, worth_a_start_up(sides));
    if (wanted.front().need == RunOrder::Need::certain && room.rounds > 0) {
      // Batches of one size, so that no run is left over to start up alone.
      const std::size_t batches = (count + room.rounds - 1) / room.rounds;
      count = (count + batches - 1) / batches;
    }
    count = std::min(count, room.rounds);
    count = count * sides.size() > 1 ? count : 0;
  } else if (!batch.orders.front().in_turns) {
    count = 0;
  }
  batch.orders.resize(count);
  batch.each = sides.front().shared_time() / std::max<std::size_t>(count, 1) +
               duration_cast<Nanos>(time_alone(sides));
  batch.sides = std::move(sides);
  return batch;
}

Turns single_turns(std::span<const FirstRun> sides) {
  Turns turns;
  for (const FirstRun& side : sides) {
    turns.push_back({0, side.steps->bounds.size() - 1});
  }
  return turns;
}

Turns draw_turns(std::span<const FirstRun> sides, std::mt19937& random) {
  const auto count_of = [](const FirstRun& side) { return side.steps->turns(); };
  const std::size_t count = count_of(std::ranges::min(sides, {}, count_of));
  std::uniform_real_distribution length(1 - k_most_variation, 1 + k_most_variation);
  std::vector<double> starts{0};
  while (starts.size() <= count) {
    starts.push_back(starts.back() + length(random));
  }
  Turns turns(sides.size());
  for (const double start : starts) {
    const double done = start / starts.back();
    for (std::size_t side = 0; side < sides.size(); ++side) {
      turns[side].push_back(
          std::lround(done * static_cast<double>(sides[side].steps->bounds.size() - 1)));
    }
  }
  return turns;
}

}  // namespace perfgate
