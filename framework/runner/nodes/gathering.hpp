#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "framework/runner/nodes/part.hpp"
#include "framework/runner/nodes/run_folder.hpp"

namespace perfgate {

/// A part that began, whatever became of it.
struct Attendee {
  Arrival arrival;
  /// Its Part; empty if that never came.
  Path file;
  /// Whether it says that it is whole, and whether it had ended when the run was over.
  bool succeeded = false;
  bool was_in_time = false;
};

/// The gate's side of one run: it leaves the order in a new shared folder, leads the parts that
/// come through the run, and removes the folder.
class Gathering {
 public:
  /// Gives `order` its id, and makes the folder in `parent`. Throws an Error if it cannot.
  Gathering(const Path& parent, Order order);
  Gathering(const Gathering&) = delete;
  Gathering& operator=(const Gathering&) = delete;
  ~Gathering();

  const std::string& run() const { return run_; }
  const Path& folder() const { return folder_.path(); }

  /// To be called often while the launcher runs. True if it is to be ended, since a part has failed
  /// or fallen silent, for which its peers and the launcher might wait for ever.
  bool look();

  /// Once the launcher has ended: has all parts stop, and waits a moment for them to say so. They
  /// are in the order of their tasks. Throws InvalidRun for a part whose arrival cannot be read.
  std::vector<Attendee> close(bool launcher_succeeded);

 private:
  using Clock = std::chrono::steady_clock;
  using Step = RunFolder::Step;
  using Word = RunFolder::Word;

  struct Watched : RunFolder::Progress {
    std::optional<Arrival> arrival;
    int silent_looks = 0;
    bool was_in_time = false;
  };

  void read_progress();
  void say(Word word);
  void call_off();
  bool all_have_reached(Step step) const;
  void await_all(Clock::time_point deadline);
  std::vector<Arrival> arrivals();

  std::string run_;
  RunFolder folder_;
  std::map<std::string, Watched> parts_;
  Word word_ = Word::go;
  long beat_ = 0;
  Clock::time_point next_look_;
  Clock::time_point last_answer_;
};

}  // namespace perfgate
