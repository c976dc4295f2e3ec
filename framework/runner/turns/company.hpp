#pragma once

#include <deque>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "framework/runner/gpu/gpu_lock.hpp"
#include "framework/runner/sources/launcher.hpp"
#include "framework/runner/sources/record.hpp"
#include "framework/runner/turns/audit.hpp"
#include "framework/runner/turns/batch.hpp"
#include "framework/runner/turns/first_run.hpp"
#include "framework/runner/turns/paused_run.hpp"
#include "framework/sampling/sample_source.hpp"

namespace perfgate {

/// One process to measure.
struct Job {
  RunKind kind{};
  Launch launch;
  Capture capture;
};

/// Takes a source's runs several at a time, where that changes nothing but how long they take and
/// how well two sides compare. After any sign that it does, it takes no more.
class Company {
 public:
  /// What it needs of a source.
  class Member {
   public:
    virtual ~Member() = default;
    virtual const Launcher& launcher() const = 0;
    /// The next run of that kind.
    virtual Job prepare(RunKind kind) = 0;
    /// Throws InvalidRun.
    virtual Sample sample(const Job& job, Recording recording) = 0;
    /// Keeps its log under another name.
    virtual void set_aside(const Job& job) = 0;
    /// Those that it may use, and a turn on them.
    virtual std::vector<Device> gpus_for(const Launch& program) const = 0;
    virtual GpuLock wait_for_gpu(const std::vector<Device>& gpus) = 0;
  };

  /// `source` must outlive this.
  explicit Company(Member& source) : source_(&source) {}

  bool knows_first_run() const { return first_.has_value(); }
  void learn(FirstRun first) { first_ = std::move(first); }

  /// As `SampleSource::take_ahead`.
  std::vector<RunKind> take_ahead(const std::vector<RunOrder>& wanted, Company* partner,
                                  const AnnounceBatch& on_start);
  /// The next that was taken ahead, if any.
  std::optional<Sample> hand_out(RunKind kind);

  /// Whether the runs that took turns have since been found to be of no use.
  bool has_voided_turns() const { return has_voided_turns_; }

  /// As `Provenance` has them.
  const std::string& why_no_turns() const { return why_no_turns_; }
  const std::string& why_alone() const { return why_alone_; }

 private:
  Batch plan(std::vector<RunOrder> wanted, std::span<Company* const> sides);
  /// With the runs that turns need beside those `wanted`.
  Batch plan_with_checks(std::vector<RunOrder> wanted, const std::vector<FirstRun>& firsts);
  /// Returns the kinds that are now ready. There are none after a lone control, or a discard.
  std::vector<RunKind> take(const Batch& batch, std::span<Company* const> sides);
  /// What may be chance gets a second try.
  void discard(const std::string& cause);

  Member* source_;
  std::optional<FirstRun> first_;
  std::map<RunKind, std::deque<Sample>> ready_;
  TurnsAudit audit_;
  bool has_voided_turns_ = false;
  bool lacks_time_for_turns_ = false;
  bool has_traced_turns_ = false;
  bool has_doubted_ = false;
  std::string why_no_turns_;
  std::string why_alone_;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace perfgate
