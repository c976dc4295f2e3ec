#include <algorithm>

#include "framework/metrics/groups.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

/// Nothing if a copy that counts has no size.
template <typename Test>
std::optional<double> bytes_where(const TraceView& view, Test counts) {
  std::uint64_t total = 0;
  for (const Copy* copy : view.copies) {
    if (!counts(*copy)) {
      continue;
    }
    if (!copy->bytes) {
      return std::nullopt;
    }
    total += *copy->bytes;
  }
  return static_cast<double>(total);
}

std::optional<double> all_bytes(const TraceView& view) {
  return bytes_where(view, [](const Copy&) { return true; });
}

std::optional<double> pageable_bytes(const TraceView& view) {
  const auto unknown = [](const Copy* copy) { return copy->host_memory == HostMemory::unknown; };
  if (std::ranges::any_of(view.copies, unknown)) {
    return std::nullopt;
  }
  return bytes_where(view, [](const Copy& c) { return c.host_memory == HostMemory::pageable; });
}

std::optional<double> copy_count(const TraceView& view) {
  double count = 0;
  for (const Copy* copy : view.copies) {
    count += copy->count;
  }
  return count;
}

/// A copy within the host's memory goes in none of the directions.
bool lacks_direction(const Copy* copy) {
  return copy->kind == CopyKind::other && copy->host_memory != HostMemory::pageable &&
         copy->host_memory != HostMemory::pinned;
}

template <CopyKind Kind>
std::optional<double> bytes_going(const TraceView& view) {
  if (std::ranges::any_of(view.copies, lacks_direction)) {
    return std::nullopt;
  }
  return bytes_where(view, [](const Copy& copy) { return copy.kind == Kind; });
}

template <CopyKind Kind>
Metric bytes_of_kind(std::string_view name, std::string_view summary) {
  return {.name = name,
          .summary = summary,
          .unit = Unit::bytes,
          .needs = {Activity::copies},
          .measure = bytes_going<Kind>,
          .lacking = "a copy was recorded without its size or direction"};
}

}  // namespace

std::vector<Metric> copy_metrics() {
  return {
      {.name = "memcpy_bytes",
       .summary = "Bytes copied in any direction",
       .details = "Pages of managed memory that migrate count as copies in their direction, and as "
                  "busy time, but not as `pageable_bytes`. Where CUPTI cannot trace migrations, a "
                  "workload with managed memory has no figures for copies, busy time or idle.",
       .unit = Unit::bytes,
       .needs = {Activity::copies},
       .default_budget = DefaultBudget{.allowance = {0.02}, .cost = 1 / 25.0},
       .measure = all_bytes},
      {.name = "memcpy_count",
       .summary = "Copies in any direction",
       .details = "A batch, as from `cudaMemcpyBatchAsync`, counts as the copies in it. That takes "
                  "CUPTI 12.8.",
       .needs = {Activity::copies},
       .measure = copy_count},
      bytes_of_kind<CopyKind::h2d>("h2d_bytes", "Bytes copied from the host to a device"),
      bytes_of_kind<CopyKind::d2h>("d2h_bytes", "Bytes copied from a device to the host"),
      bytes_of_kind<CopyKind::d2d>("d2d_bytes", "Bytes copied within a device"),
      bytes_of_kind<CopyKind::p2p>("p2p_bytes", "Bytes copied between devices"),
      {.name = "pageable_bytes",
       .summary = "Bytes copied from or to host memory that is not pinned",
       .unit = Unit::bytes,
       .needs = {Activity::copies},
       .default_budget = DefaultBudget{.allowance = {0.02}, .cost = 1 / 5.0},
       .measure = pageable_bytes},
  };
}

}  // namespace perfgate
