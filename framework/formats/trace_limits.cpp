#include "framework/formats/trace_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_longest_name = std::size_t{1} << 20U;
constexpr std::chrono::days k_longest_run{365};
/// For times, and for the totals of nanoseconds and of bytes: 146 years, or 4 EiB.
constexpr double k_largest_total = 0x1p62;

[[noreturn]] void refuse_trace(const std::string& cause) {
  throw Error("", cause, "the file is damaged or was edited; record it again");
}

void check_name(std::string_view name) {
  if (name.size() > k_longest_name) {
    throw Error("", fmt::format("the name '{}' is longer than 1 MiB", ellipsize(name, 40)),
                "give it a shorter one in the program");
  }
}

/// In doubles, which lose digits where integers would overflow.
void check_times(const Trace& trace) {
  double first = k_largest_total;
  double last = -k_largest_total;
  double total = 0;
  double launches = 0;
  const auto add = [&](const Interval& time) {
    const auto start = static_cast<double>(time.start.count());
    const auto end = static_cast<double>(time.end.count());
    first = std::min({first, start, end});
    last = std::max({last, start, end});
    total += std::abs(end - start);
  };
  for_each_operation(trace, [&](const Operation& work) { add(work.time); });
  for_each_span(trace, [&](const Span& span) {
    if (span.kind != SpanKind::mark) {
      add(span.time);
    }
  });
  if (trace.captured.has(Activity::process)) {
    add(trace.usage.lifetime);
  }
  for (const KernelTally& tally : trace.tallies.kernels) {
    total += static_cast<double>(tally.time.count());
    launches += static_cast<double>(tally.launches);
  }
  if (launches > k_largest_total) {
    refuse_trace("it counts more than 2^62 launches");
  }
  if (first < -k_largest_total || last > k_largest_total) {
    refuse_trace("an event's time is out of range");
  }
  if (last - first > static_cast<double>(Nanos(k_longest_run).count())) {
    throw Error("", "its events lie more than a year apart",
                "some have no valid time, or are on another clock; record it again");
  }
  if (total > k_largest_total) {
    refuse_trace("its events last more than 146 years together");
  }
}

void check_sizes(const Trace& trace) {
  double total = 0;
  const auto add = [&](const auto& work) { total += static_cast<double>(work.bytes.value_or(0)); };
  std::ranges::for_each(trace.copies, add);
  std::ranges::for_each(trace.memsets, add);
  for (const MemoryChange& change : trace.memory) {
    total += std::abs(static_cast<double>(change.bytes));
  }
  if (total > k_largest_total) {
    refuse_trace("its copies and allocations come to more than 4 EiB");
  }
}

}  // namespace

void check_limits(const Trace& trace) {
  for (NameId id = 0; id < trace.names.size(); ++id) {
    check_name(trace.names[id]);
  }
  std::ranges::for_each(trace.benchmarks, check_name, &BenchmarkResult::name);
  check_times(trace);
  check_sizes(trace);
}

}  // namespace perfgate
