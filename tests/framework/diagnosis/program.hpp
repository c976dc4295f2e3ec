#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "framework/model/report.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {

using namespace std::chrono_literals;

inline constexpr std::uint64_t k_megabyte = 1'000'000;

/// Plays a CUDA program on a model of a host thread and a GPU, so that idle time and overlap follow
/// from what the program does. Each call costs the host 10 µs.
class Program {
 public:
  Program& compute(Nanos time);
  Program& in(const std::string& range, const std::function<void()>& body);
  Program& wait_for_data(Nanos time);
  Program& stream(std::uint32_t id);
  Program& launch(const std::string& kernel, Nanos time, int count = 1,
                  const LaunchShape& shape = {{8, 1, 1}, {256, 1, 1}, 32});
  Program& replay(const std::string& kernel, Nanos time, int count);
  /// A pageable copy blocks the host, and runs at a quarter of the speed.
  Program& copy(CopyKind kind, std::uint64_t bytes, HostMemory memory = HostMemory::pinned);
  Program& sync();
  /// Has each launch return only once its kernel has ended.
  Program& serialise();
  /// Pages of managed memory that move while the GPU is otherwise at work.
  Program& migrate(std::uint64_t bytes, Nanos time);
  /// A mark of the Python hook.
  Program& note(const std::string& text);
  Program& allocate(std::int64_t bytes);
  Program& free(std::int64_t bytes);

  TraceBuilder& trace() { return trace_; }

 private:
  void call(std::string_view name, Nanos until = {});
  /// When work that takes `time` runs, if it is queued now.
  Interval enqueue(Nanos time);
  Nanos all_done() const;

  TraceBuilder trace_;
  Nanos now_{};
  bool is_serial_ = false;
  std::uint32_t stream_ = 0;
  std::map<std::uint32_t, Nanos> streams_;
};

/// One step of a program, in its good or its bad variant.
using Step = std::function<void(Program&, bool bad)>;

/// Three runs of 20 steps.
Measurement run_of(const Step& step, bool bad);

/// The report on `current` under the default budgets.
WorkloadReport diagnosed(const Measurement& baseline, const Measurement& current);

WorkloadReport report_on(const Step& step);
std::vector<std::string> rules_in(const WorkloadReport& report);

/// The finding for the bad variant, which must be the only one and of `rule`. Neither variant has
/// one against itself, and the fix does not get that one.
Finding only_finding(const std::string& rule, const Step& step);

}  // namespace perfgate::test
