#include "framework/runner/turns/catching_up.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// Steps of 3 ms and more, of which one in a hundred stalls, and work that is done every `period`.
struct Program {
  Nanos step = 3ms;
  Nanos period = Nanos::max();
  Nanos periodic_work{};
};

/// Whether three pairs of 300 steps in turns are found to catch up unequally.
bool is_found(const std::array<Program, 2>& programs, std::mt19937& random) {
  std::array<CatchingUp, 2> sides;
  for (int pair = 0; pair < 3; ++pair) {
    std::array<std::vector<Pause>, 2> pauses{{{Pause{}}, {Pause{}}}};
    std::array<Nanos, 2> last_work{};
    Nanos now{};
    const auto take_step = [&](std::size_t side) {
      const Program& program = programs.at(side);
      now += program.step * (100 + random() % 20) / 100 + (random() % 100 == 0 ? 5ms : 0ms);
      if (now - last_work.at(side) > program.period) {
        last_work.at(side) = now += program.periodic_work;
      }
    };
    for (std::size_t turn = 0; turn < 200; ++turn) {
      const std::size_t side = (turn + 1) / 2 % 2;
      Pause& pause = pauses.at(side).back();
      pause.time.end = now += 1ms;
      pause.steps = 3;
      take_step(side);
      pause.first_step_end = now;
      take_step(side);
      take_step(side);
      pauses.at(side).push_back({.time = {now, now}});
    }
    sides[0].add(pauses[0]);
    sides[1].add(pauses[1]);
  }
  return catch_up_unequally(sides[0], sides[1]);
}

int found_in_100(const Program& one, const Program& other) {
  std::mt19937 random(1);
  int found = 0;
  for (int gate = 0; gate < 100; ++gate) {
    found += is_found({one, other}, random) ? 1 : 0;
  }
  return found;
}

constexpr Program k_logs{.period = 100ms, .periodic_work = 2ms};

TEST(CatchingUp, IsFoundOnEitherSide) {
  EXPECT_GE(found_in_100({}, k_logs), 80);
  EXPECT_GE(found_in_100(k_logs, {}), 80);
  EXPECT_EQ(found_in_100({}, {.period = 15ms, .periodic_work = 500us}), 100);
}

TEST(CatchingUp, ThatBothSidesHaveLeavesThemTheirTurns) {
  EXPECT_LE(found_in_100({}, {}), 1);
  EXPECT_LE(found_in_100(k_logs, k_logs), 1);
  EXPECT_LE(found_in_100({}, {.step = 4ms}), 1);
}

TEST(CatchingUp, IsUnknownWithoutTurns) {
  CatchingUp side;
  side.add(std::array{Pause{.time = {0s, 1s}}, Pause{.time = {2s, 3s}}});
  EXPECT_FALSE(side.share());
}

}  // namespace
}  // namespace perfgate::test
