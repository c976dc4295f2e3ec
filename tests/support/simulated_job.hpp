#pragma once

#include <chrono>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "framework/model/trace.hpp"

namespace perfgate::test {

/// A distributed job that is played out in true time, and so knows who waited for how long. Each
/// rank has a GPU of its own, and a clock that is hours off and runs a little fast or slow.
class SimulatedJob {
 public:
  struct Event {
    std::string name;
    Interval time;
    /// Of a collective: the time until the last rank came, and the group's name.
    Nanos wait{};
    std::string group;
  };

  /// `jitter` is the relative deviation of each computation. Without any, clocks do not drift and
  /// collectives end at one instant.
  explicit SimulatedJob(int ranks, double jitter = 0, unsigned seed = 1);

  /// Every rank, or `count` of them that lie `stride` apart.
  std::vector<int> everyone() const;
  static std::vector<int> group(int first, int count, int stride = 1);

  void compute(const std::vector<int>& ranks, Nanos time, const std::string& kernel = "gemm");
  void load_data(const std::vector<int>& ranks, Nanos time);
  /// It ends `transfer` after the last of `ranks` has come.
  void meet(const std::vector<int>& ranks, Nanos transfer,
            const std::string& operation = "AllReduce");
  /// Data-parallel steps of about 20 ms, in which the ranks `slow` wait `stall` longer for data.
  SimulatedJob& train(int steps, const std::vector<int>& slow = {}, Nanos stall = {});

  /// What `rank` recorded, in true time. A test may take some away.
  std::vector<Event>& events(int rank) { return events_.at(rank); }
  Nanos waited(int rank) const;
  Nanos moved(int rank) const;

  Trace trace(int rank, const std::string& host = "") const;
  std::vector<Trace> traces() const;
  /// As torch.profiler writes it, with the names of process groups.
  std::string pytorch_json(int rank) const;

 private:
  Interval on_clock(int rank, const Interval& time) const;

  std::vector<std::vector<Event>> events_;
  std::vector<Nanos> now_;
  double jitter_;
  std::mt19937 random_;
};

}  // namespace perfgate::test
