#pragma once

#include <optional>
#include <string>

#include "framework/model/budget.hpp"

namespace perfgate {

/// What a figure is about. A figure's key is its subject and a quantity.
struct Subject {
  /// One of `subjects`, or one that a later perfgate stored.
  std::string kind;
  std::string name;
  /// For events, the innermost range that they were in, with each number in its name as "#".
  std::string range;

  auto operator<=>(const Subject&) const = default;
};

namespace subjects {

// The scopes of budgets. Their quantities are metrics.
inline constexpr const char* k_workload = "workload";
inline constexpr const char* k_kernels = "kernels";
inline constexpr const char* k_ranges = "ranges";
inline constexpr const char* k_benchmark = "benchmark";
inline constexpr const char* k_figure = "figure";
/// Their samples are those of origin runs.
inline constexpr const char* k_modules = "modules";
/// Each figure is the largest that any one rank has.
inline constexpr const char* k_slowest_rank = "slowest_rank";

// Sorts of event, with `k_time`, and where they mean something, `k_count` and `k_bytes`.
/// By its raw name. It has the fact `k_shape`, and any hardware counters of its mean launch.
inline constexpr const char* k_kernel = "kernel";
/// Idle time, named by its cause.
inline constexpr const char* k_idle = "idle";
/// Idle gaps of a sort that hints at a cause: `k_gap_before_upload`.
inline constexpr const char* k_gap = "gap";
/// CUDA calls: "launch", "graph launch", "copy", "sync", "alloc" or "free".
inline constexpr const char* k_call = "call";
/// Copies, by direction and host memory: "h2d pinned".
inline constexpr const char* k_copy = "copy";
/// The time in a range and in none inside it.
inline constexpr const char* k_range = "range";

/// Compiling and the like: see sampling/pauses.hpp.
inline constexpr const char* k_pause = "pause";
/// See sampling/driver_habits.hpp.
inline constexpr const char* k_driver = "driver";

/// Libraries, settings and graph breaks, as facts: see sampling/software.hpp.
inline constexpr const char* k_software = "software";

/// The machine, with the `k_time` that it took for a fixed task, which is the subject's name, and
/// its `k_crowding`: how many threads were ready to run for each processor, but at least 1.
inline constexpr const char* k_yardstick = "yardstick";

/// One of several ranks or devices, with its main metrics. See `Seat`.
inline constexpr const char* k_rank = "rank";
/// A distributed job whose files say how many ranks it has. Its facts are "size" and "missing".
inline constexpr const char* k_job = "job";
/// The DataLoader that was waited for the longest. Its facts are "site" and its settings, and
/// its `k_ordinal` tells it from the program's others.
inline constexpr const char* k_loader = "loader";
/// Something that repeats beside the steps, with its `k_count`: see sampling/loop_counts.hpp.
inline constexpr const char* k_loop = "loop";
/// The loops in which a Python harness timed benchmarks, with their `k_share` of the kernel time.
inline constexpr const char* k_harness = "harness";
/// A scope's close, with the `k_in_flight` share of its length that came after that. The window's
/// also has the `k_host_lead` of its `TimedSteps`.
inline constexpr const char* k_close = "close";
/// The runs that give the figures of modules, with the `k_count` of their steps.
inline constexpr const char* k_origin_run = "origin run";

}  // namespace subjects

inline constexpr const char* k_time = "time_ns";
inline constexpr const char* k_count = "count";
inline constexpr const char* k_bytes = "bytes";
inline constexpr const char* k_crowding = "crowding";
inline constexpr const char* k_in_flight = "in_flight";
inline constexpr const char* k_host_lead = "host_lead";
inline constexpr const char* k_share = "share";
inline constexpr const char* k_ordinal = "ordinal";
inline constexpr const char* k_shape = "shape";
/// A fact of a range or module that stands for one name, not for a glob: that name.
inline constexpr const char* k_one_range = "each";
/// A fact of such a range that is a pytest test.
inline constexpr const char* k_is_test = "test";

/// Host code that ends in a copy to the device.
inline constexpr const char* k_gap_before_upload = "before upload";

/// What it means for a figure that some processes gave, if another did not.
enum class IfAbsent {
  /// It is unmeasured in all of them.
  unmeasured,
  /// That process had no such event.
  zero,
  /// It has one value less.
  left_out,
};

IfAbsent if_absent(const Subject& subject);

Subject subject_of(const Scope& scope);
/// Nothing for a subject that no budget can name.
std::optional<Scope> scope_of(const Subject& subject);

}  // namespace perfgate
