#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/compare/diff.hpp"
#include "framework/diagnosis/delta.hpp"
#include "framework/model/report.hpp"
#include "framework/origins/origin_diff.hpp"

namespace perfgate::diagnosis {

/// Copies no larger than this on average are values being read, not data being moved.
inline constexpr double k_size_of_value = 4096;

/// One quantity of some subjects, summed.
struct Query {
  const char* kind = nullptr;
  /// Globs on their names.
  std::vector<std::string_view> names{"*"};
  std::string_view quantity = k_time;
};

Query idle_while(std::initializer_list<IdleCause> causes);
Query calls_to(std::string_view purpose);

/// One kernel on both sides.
struct KernelMove {
  Pair pair;
  Delta time;
  Delta count;

  /// Whether it is launched about as often as before, so that its time can be compared.
  bool is_steady() const;
  /// The time that it added by taking longer for each launch.
  double slowdown() const;
};

/// The kernels that are new or launched more often, or those that are gone or launched less.
struct KernelGroup {
  double time = 0;
  double launches = 0;
  /// The largest change in time first.
  std::vector<const KernelMove*> members;
};

/// The raw names of those of `kernels` that the current side has.
std::vector<std::string> current_names(std::span<const KernelMove* const> kernels);

/// A Diff that has a baseline, as rules see it. Times are nanoseconds of traced runs, summed over
/// devices. The arguments must outlive it.
class Evidence {
 public:
  Evidence(const Diff& diff, const WorkloadReport& report);
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;

  const Measurement& baseline() const { return *diff_->baseline; }
  const Measurement& current() const { return diff_->current; }
  std::span<const Difference> differences() const { return report_->differences; }
  std::span<const Check> checks() const { return report_->checks; }

  /// Null unless both sides have origins.
  const OriginDiff* origins() const { return origins_ ? &*origins_ : nullptr; }

  Delta metric(std::string_view name) const;
  /// One quantity of one subject.
  Delta figure(const Subject& subject, std::string_view quantity, Noise noise) const;
  /// The facts of `subject` that both sides have, with different values.
  std::vector<Difference> changed_facts(const Subject& subject) const;
  /// Those of the DataLoader that was waited for the longest, if it is the same on both sides.
  std::vector<Difference> changed_loader_settings() const;
  /// Whether the baseline's sums were scaled to the current number of steps.
  bool is_scaled() const { return diff_->scaled_from_steps().has_value(); }
  /// Whether the command and the variables of `env` are the baseline's; and the commit too.
  bool has_same_command() const;
  bool has_same_code() const;

  Delta sum(const Query& query) const;
  Delta sum(const Query& query, const std::string& range) const;

  /// The range that has most of what `query` gained; empty if none has.
  std::string where(const Query& query) const;

  bool has_gpu() const { return idle_.before + idle_.after + metric("gpu_busy_time").after > 0; }
  const Delta& idle() const { return idle_; }
  /// Busy and idle time together; without a GPU, wall time.
  double length_before() const { return length_before_; }
  double added_time() const { return added_time_; }
  /// The most that a check beyond its limit shows the host's clock to have gained, over the whole
  /// window or in a tail. Light runs can show what traced ones do not.
  double alarming_time() const;
  /// The added idle time in which the host was simply behind: not waiting for data, a copy, an
  /// allocation or a compiler.
  double added_host_idle() const;

  /// As much of `idle` as calls with these purposes can have caused: blocking the host for a time
  /// makes the window longer by that time at most, and by what each new call takes to wake.
  double caused_by_blocking(std::vector<std::string_view> purposes, double idle) const;

  const std::vector<KernelMove>& kernels() const { return kernels_; }
  const KernelGroup& arrived() const { return arrived_; }
  const KernelGroup& left() const { return left_; }

 private:
  Delta sum_of(const Query& query, std::span<const Pair> pairs) const;
  void follow_kernels();

  const Diff* diff_;
  const WorkloadReport* report_;
  /// The subjects that are events in a range.
  std::map<std::string_view, std::vector<Pair>> by_range_;
  std::optional<OriginDiff> origins_;
  Delta idle_;
  double length_before_ = 0;
  double added_time_ = 0;
  std::vector<KernelMove> kernels_;
  KernelGroup arrived_;
  KernelGroup left_;
};

}  // namespace perfgate::diagnosis
