#include "framework/runner/nodes/gathering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <thread>

#include "framework/runner/nodes/roll_call.hpp"

namespace perfgate {
namespace {

using namespace std::chrono_literals;

constexpr auto k_look_period = 500ms;
/// Counted in looks, so that a stall which holds us up too is not held against a node.
constexpr int k_most_silent_looks = 20s / k_look_period;
/// For a part whose launcher has succeeded to show on this side of the network.
constexpr auto k_lateness = 2s;
/// For a node to hear that the run is over, and for its supervisor to turn from SIGTERM to SIGKILL.
constexpr auto k_time_to_answer = 4s;

}  // namespace

Gathering::Gathering(const Path& parent, Order order)
    : run_(unique_id()), folder_(real_path(parent) / (".perfgate-run-" + run_)) {
  order.run = run_;
  make_writable_folder(folder_.path());
  RunFolder::put(folder_.order_file(), pack(order));
  say(Word::go);
}

Gathering::~Gathering() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_.path(), ignored);
}

void Gathering::read_progress() {
  for (const auto& [id, progress] : folder_.parts()) {
    Watched& part = parts_[id];
    part.silent_looks = progress.beat == part.beat ? part.silent_looks + 1 : 0;
    part.beat = progress.beat;
    part.step = std::max(part.step, progress.step);
  }
}

void Gathering::say(Word word) {
  word_ = word;
  try {
    folder_.say(word, ++beat_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nodes stop if it goes on.
  }
}

void Gathering::call_off() {
  if (word_ != Word::over) {
    for (auto& [id, part] : parts_) {
      part.was_in_time = part.step >= Step::failed;
    }
    last_answer_ = Clock::now() + k_time_to_answer;
    say(Word::over);
  }
}

bool Gathering::all_have_reached(Step step) const {
  return std::ranges::all_of(parts_, [&](const auto& part) { return part.second.step >= step; });
}

bool Gathering::look() {
  if (Clock::now() < next_look_) {
    return false;
  }
  next_look_ = Clock::now() + k_look_period;
  read_progress();
  if (std::ranges::any_of(parts_ | std::views::values, [](const Watched& part) {
        return part.step == Step::failed ||
               (part.step != Step::done && part.silent_looks >= k_most_silent_looks);
      })) {
    call_off();
  }
  if (word_ == Word::over) {
    // A launcher would kill the parts before they could answer, and so hide which one was lost.
    return all_have_reached(Step::failed) || Clock::now() >= last_answer_;
  }
  if (!parts_.empty()) {
    bool may_end = all_have_reached(Step::ready) && !all_have_reached(Step::failed);
    try {
      may_end = may_end && !find_absent(arrivals());
    } catch (const InvalidRun&) {
      return true;
    }
    say(may_end ? Word::end : Word::go);
  }
  return false;
}

void Gathering::await_all(Clock::time_point deadline) {
  // Not even an interrupt ends this wait, after which nothing is left running.
  for (read_progress(); !all_have_reached(Step::failed) && Clock::now() < deadline;
       read_progress()) {
    std::this_thread::sleep_for(50ms);
  }
}

std::vector<Arrival> Gathering::arrivals() {
  std::vector<Arrival> all;
  for (auto& [id, part] : parts_) {
    if (!part.arrival) {
      try {
        part.arrival = unpack<Arrival>(read_file(folder_.file(id, Step::arrived)));
      } catch (const Error& error) {
        throw InvalidRun(
            {fmt::format("the note with which a part began cannot be read: {}", error.cause()),
             error.hint()});
      }
    }
    all.push_back(*part.arrival);
  }
  return all;
}

std::vector<Attendee> Gathering::close(bool launcher_succeeded) {
  await_all(Clock::now() + (launcher_succeeded && word_ != Word::over ? k_lateness : 0s));
  if (parts_.empty()) {
    return {};
  }
  call_off();
  await_all(last_answer_);
  std::vector<Attendee> attendees;
  auto next = parts_.begin();
  for (Arrival& arrival : arrivals()) {
    const auto& [id, part] = *next++;
    attendees.push_back({std::move(arrival),
                         part.step >= Step::failed ? folder_.file(id, part.step) : Path(),
                         part.step == Step::done, part.was_in_time});
  }
  std::ranges::sort(attendees, {}, [](const Attendee& one) {
    return std::pair(one.arrival.task ? one.arrival.task->index : 0, one.arrival.node);
  });
  return attendees;
}

}  // namespace perfgate
