#include "framework/runner/turns/paused_run.hpp"

#include <poll.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/turns/placement.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;

/// For threads that were stopped to wake up and fall asleep again.
constexpr auto k_time_to_settle = 300us;
constexpr std::chrono::milliseconds k_interrupt_period{100};

}  // namespace

PausedRun::PausedRun(Launch launch, Capture capture, const FirstRun& first,
                     std::span<const std::size_t> turns)
    : launch_(std::move(launch)),
      capture_(std::move(capture)),
      first_(&first),
      channel_(spool_.path(), first.hold ? first.hold->cue : CueSpec{},
               turns.empty() ? CueSpec{} : first.steps->cue) {
  wire::CueBoard& board = channel_.board();
  if (first.hold) {
    stops_.push_back({&board.hold, first.hold->opens});
  }
  for (std::size_t i = 0; i < turns.size(); ++i) {
    Stop& stop = stops_.emplace_back(Stop{&board.step, first.steps->bounds[turns[i]]});
    if (i + 1 < turns.size()) {
      stop.steps = static_cast<int>(turns[i + 1] - turns[i]);
      stop.first_step_end = first.steps->bounds[turns[i] + 1];
    }
  }
  if (first.hold && first.hold->closes) {
    stops_.push_back({&board.hold, *first.hold->closes});
  }
}

PausedRun::~PausedRun() {
  // The supervisor continues what it ends.
  must_end_ = true;
}

bool PausedRun::is_measured() const {
  const bool closes = has_hold() && first_->hold->closes;
  return has_ended() || (closes && channel_.board().hold.count >= *first_->hold->closes);
}

Nanos PausedRun::patience() const {
  return std::min<Nanos>(launch_.timeout, 3 * first_->lifetime + 5s);
}

void PausedRun::go(const PausedRun* other) {
  await_next_stop();
  is_going_ = true;
  if (attending_.valid()) {
    if (last_stop_.steps > 0) {
      start_turn(other);
    }
    stopped_.reset();
    channel_.resume();
    return;
  }
  Launch launch = launch_;
  // It would count the pauses. `patience` stands in for it.
  launch.timeout = Nanos::max();
  launch.variables[wire::k_cues_variable] = spool_.path();
  launch.must_stop = [this](pid_t) { return must_end_.load(); };
  attending_ = std::async(std::launch::async, [this, launch = std::move(launch)] {
    const auto signal = [](const CueChannel* channel) { channel->signal_end(); };
    const std::unique_ptr<const CueChannel, decltype(signal)> at_end(&channel_);
    return record(launch, capture_, spool_.path(), [this](bool for_goal) {
      return for_goal ? is_past_stops_.load() : is_going_.load();
    });
  });
}

void PausedRun::start_turn(const PausedRun* other) {
  {
    const Pinned pinned(threads_.busiest(),
                        other != nullptr ? other->threads_.busiest() : std::vector<Placed>());
    stopped_.reset();
    std::this_thread::sleep_for(k_time_to_settle);
  }
  threads_.start_turn(channel_.board().process);
}

void PausedRun::release() {
  stops_.clear();
  if (attending_.valid()) {
    go();
  }
}

void PausedRun::await_next_stop() {
  // One event can be that of two stops.
  while (!stops_.empty() && stops_.front().cue->count >= stops_.front().event) {
    last_stop_ = stops_.front().steps > 0 ? stops_.front() : last_stop_;
    stops_.pop_front();
  }
  wire::CueBoard& board = channel_.board();
  board.hold.awaited = board.step.awaited = 0;
  board.step.noted = last_stop_.first_step_end;
  if (!stops_.empty()) {
    stops_.front().cue->awaited = stops_.front().event;
  }
  is_past_stops_ = stops_.empty();
}

void PausedRun::await(std::span<PausedRun* const> runs, Nanos patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::vector<pollfd> going;; going.clear()) {
    for (const PausedRun* run : runs) {
      going.push_back({run->is_going_ ? run->channel_.descriptor() : -1, POLLIN});
    }
    if (std::ranges::count(going, -1, &pollfd::fd) == std::ssize(going)) {
      return;
    }
    if (std::chrono::steady_clock::now() > deadline) {
      throw Hang();
    }
    ::poll(going.data(), going.size(), k_interrupt_period.count());
    check_interrupt();
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (going[i].revents != 0) {
        runs[i]->on_signal();
      }
    }
  }
}

void PausedRun::on_signal() {
  const wire::CueBoard& board = channel_.board();
  const CueChannel::Signal signal = channel_.take();
  is_going_ = false;
  close_last_pause();
  if (signal == CueChannel::Signal::ended) {
    recording_ = attending_.get();
    if (!recording_->exit.succeeded()) {
      throw Collision(describe_failure(recording_->exit, launch_, "beside others, a run").cause);
    }
    return;
  }
  stopped_ = StoppedTree::around(board.process);
  if (!stopped_) {
    throw Collision("it works in a session of its own, where it cannot be stopped safely");
  }
  if (pauses_.empty()) {
    written_ = files_being_written(board.process);
  }
  if (!pauses_.empty() && pauses_.back().steps > 0) {
    threads_.end_turn(board.process, board.thread, Nanos(board.paused));
  }
  pauses_.push_back({.time = {Nanos(board.paused), Nanos(board.paused)}});
}

void PausedRun::close_last_pause() {
  const wire::CueBoard& board = channel_.board();
  if (!pauses_.empty()) {
    Pause& pause = pauses_.back();
    pause.time.end = std::max(pause.time.start, Nanos(board.resumed));
    pause.steps = std::exchange(last_stop_, {}).steps;
    pause.first_step_end = Nanos(board.step.noted_time);
  }
}

Recording PausedRun::take_recording() {
  const std::optional<Hold>& hold = first_->hold;
  if (hold && (pauses_.empty() || (hold->closes && channel_.board().hold.count != hold->events))) {
    throw Collision("its window does not open and close alike in each run");
  }
  return *std::move(recording_);
}

}  // namespace perfgate
