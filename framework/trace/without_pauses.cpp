#include "framework/trace/without_pauses.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace perfgate {
namespace {

/// A clock that runs at another rate in some stretches, which are added in order.
class Retiming {
 public:
  void add(const Interval& time, double rate) {
    stretches_.push_back({time, (*this)(time.start), rate});
  }

  Nanos operator()(Nanos time) const {
    const auto later = std::ranges::upper_bound(stretches_, time, {},
                                                [](const Stretch& one) { return one.was.start; });
    if (later == stretches_.begin()) {
      return time;
    }
    const auto& [was, start, rate] = *std::prev(later);
    const Nanos inside = std::min(time, was.end) - was.start;
    return start + Nanos(std::llround(rate * static_cast<double>(inside.count()))) +
           (time - was.start - inside);
  }

 private:
  struct Stretch {
    Interval was;
    Nanos start;
    double rate;
  };

  std::vector<Stretch> stretches_;
};

IntervalSet idle_times(const Trace& trace) {
  std::vector<Interval> work;
  for_each_operation(trace, [&](const Operation& one) { work.push_back(one.time); });
  const IntervalSet busy(std::move(work));
  std::vector<Interval> idle{{Nanos::min(), Nanos::max()}};
  for (const Interval& part : busy.parts()) {
    idle.back().end = part.start;
    idle.push_back({part.end, Nanos::max()});
  }
  return IntervalSet(std::move(idle));
}

/// Whether a whole turn lies between the two.
bool has_turn(const Pause& pause, const Pause& next) {
  return pause.steps > 1 && pause.time.end < pause.first_step_end &&
         pause.first_step_end < next.time.start;
}

/// By how much a turn's first step exceeds the mean of its others, in three turns of four. A stall
/// in every second step is in no more than two.
Nanos cost_of_cold_start(std::span<const Pause> pauses) {
  std::vector<Nanos> excess;
  for (const Turn& turn : turns_between(pauses)) {
    excess.push_back(std::clamp(turn.first_step - turn.other_step, Nanos{}, turn.other_step / 4));
  }
  std::ranges::sort(excess);
  return excess.empty() ? Nanos{} : excess[(excess.size() - 1) / 4];
}

Retiming retiming_for(const Trace& trace, std::span<const Pause> pauses) {
  const IntervalSet idle = idle_times(trace);
  const std::chrono::duration<double> cold = cost_of_cold_start(pauses);
  Retiming retiming;
  for (std::size_t i = 0; i < pauses.size(); ++i) {
    const Pause& pause = pauses[i];
    // The GPU's clock is not quite the host's, so a kernel may seem to reach into the pause.
    const IntervalSet stopped = idle.within(pause.time);
    for (const Interval& part : stopped.parts()) {
      retiming.add(part, 0);
    }
    if (i + 1 < pauses.size() && has_turn(pause, pauses[i + 1])) {
      const IntervalSet gaps = idle.within({pause.time.end, pause.first_step_end});
      for (const double rate = std::max(0.0, 1 - cold / gaps.length());
           const Interval& part : gaps.parts()) {
        retiming.add(part, rate);
      }
    }
  }
  return retiming;
}

}  // namespace

std::vector<Turn> turns_between(std::span<const Pause> pauses) {
  std::vector<Turn> turns;
  for (std::size_t i = 1; i < pauses.size(); ++i) {
    if (const Pause& pause = pauses[i - 1]; has_turn(pause, pauses[i])) {
      const Nanos end = pauses[i].time.start;
      turns.push_back({.wait = pause.time.duration(),
                       .length = end - pause.time.end,
                       .first_step = pause.first_step_end - pause.time.end,
                       .other_step = (end - pause.first_step_end) / (pause.steps - 1)});
    }
  }
  return turns;
}

void remove_pauses(Trace& trace, std::span<const Pause> pauses) {
  std::erase_if(trace.device_samples, [&](const DeviceSample& sample) {
    const auto pause = std::ranges::upper_bound(pauses, sample.time, {},
                                                [](const Pause& one) { return one.time.end; });
    return pause != pauses.end() && pause->time.start <= sample.time;
  });
  const Retiming retimed = retiming_for(trace, pauses);
  const auto retime = [&](Interval& time) { time = {retimed(time.start), retimed(time.end)}; };
  for_each_time(trace, retime, [&](Nanos& time) { time = retimed(time); });
  retime(trace.usage.lifetime);
  finish(trace);
}

}  // namespace perfgate
