#include "framework/runner/turns/attempt.hpp"

#include <algorithm>

#include "framework/runner/gpu/device_watch.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/turns/batch.hpp"
#include "framework/runner/turns/likeness.hpp"

namespace perfgate {
namespace {

/// Of a typical turn; zero without any.
int steps_in_turn(std::span<const Pause> pauses) {
  int steps = 0;
  int turns = 0;
  for (const Pause& pause : pauses) {
    steps += pause.steps;
    turns += pause.steps > 0 ? 1 : 0;
  }
  return steps / std::max(turns, 1);
}

void add_sample(Attempt::Side& side, Recording recording, std::span<const Pause> pauses) {
  remove_pauses(recording.trace, pauses);
  try {
    side.samples.push_back(
        side.source->sample(side.jobs[side.samples.size()], std::move(recording)));
  } catch (const OutOfTime&) {
    throw;
  } catch (const InvalidRun& invalid) {
    throw Collision("beside others, " + invalid.problem().cause);
  }
  side.samples.back().turn_steps = steps_in_turn(pauses);
}

}  // namespace

std::optional<Problem> Attempt::run(std::mt19937& random) {
  const std::vector<Round> rounds = prepare(random);
  const Side& head = sides_.front();
  const std::vector<Device> gpus = head.source->gpus_for(head.jobs.front().launch);
  const GpuLock lock = head.source->wait_for_gpu(gpus);
  std::optional<DeviceWatch> watch;
  if (!batch_->sides.front().gpus.empty() && !nvml::installed_gpus().empty()) {
    watch.emplace(gpus, head.source->launcher().workload().watch_device);
  }
  run_together(rounds, random);

  std::vector<Recording> recordings;
  for (const Round& round : rounds) {
    for (const auto& run : round) {
      recordings.push_back(run->take_recording());
    }
  }
  if (std::optional<Problem> disturbance = watch ? watch->finish(recordings) : std::nullopt) {
    return disturbance;
  }
  for (auto recording = recordings.begin(); const Round& round : rounds) {
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      const PausedRun& run = *round[side];
      times_.at(side).push_back({run.pauses(), run.time_in_turns()});
      add_sample(sides_[side], std::move(*recording++), run.pauses());
    }
  }
  for (auto first = batch_->sides.begin(); const Side& side : sides_) {
    require_like_first(side.samples, std::ranges::count(side.jobs, RunKind::light, &Job::kind),
                       *first++, sides_.size() > 1);
  }
  return std::nullopt;
}

void Attempt::set_aside() const {
  for (const Side& side : sides_) {
    for (const Job& job : side.jobs) {
      side.source->set_aside(job);
    }
  }
}

std::vector<Round> Attempt::prepare(std::mt19937& random) {
  const std::span<const FirstRun> firsts = batch_->sides;
  std::vector<Round> rounds;
  for (const RunOrder& order : batch_->orders) {
    Turns turns(sides_.size());
    if (order.in_turns) {
      turns =
          batch_->has_control && rounds.empty() ? single_turns(firsts) : draw_turns(firsts, random);
    }
    Round& round = rounds.emplace_back();
    for (Side& side : sides_) {
      const Job& job = side.jobs.emplace_back(side.source->prepare(order.kind));
      round.push_back(std::make_unique<PausedRun>(job.launch, job.capture, firsts[round.size()],
                                                  turns[round.size()]));
    }
  }
  return rounds;
}

}  // namespace perfgate
