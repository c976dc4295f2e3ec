#include "framework/formats/spool/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/model/counters.hpp"
#include "framework/model/huge_pages.hpp"
#include "framework/model/nearly_sorted.hpp"

namespace perfgate {
namespace {

constexpr const char* k_one_profiler =
    "a process can have one CUPTI client: turn off torch.profiler, nsys and the like while gating";

}  // namespace

Problem describe_loss(const wire::Loss& loss, std::string_view detail) {
  using Kind = wire::Loss::Kind;
  switch (loss.kind) {
    case Kind::no_cupti:
      return {fmt::format("CUPTI could not be loaded: {}", detail),
              "install the CUDA toolkit's CUPTI or the nvidia-cuda-cupti wheel, or set "
              "PERFGATE_CUPTI to the path of libcupti.so"};
    case Kind::other_profiler:
      return {fmt::format("another profiler took over CUPTI ({})", detail), k_one_profiler};
    case Kind::dropped:
      return {fmt::format("{} lost{}{}",
                          counted(loss.count, "record") + (loss.count == 1 ? " was" : " were"),
                          detail.empty() ? "" : ": ", detail),
              "free some host and GPU memory, or shorten the workload"};
    case Kind::untimed:
      return {fmt::format("{} had no timestamps", counted(loss.count, "GPU operation")),
              "leave some GPU memory free for CUPTI, and let GPU work end before the process does"};
    case Kind::stuck:
      return {fmt::format("the recording could not be finished at exit: {}", detail),
              "synchronise the device before the process exits"};
    case Kind::counters_forbidden:
      return {fmt::format("this user may not read the GPU's counters ({})", detail),
              k_counter_permission_remedy};
    case Kind::counters_busy:
      return {fmt::format("the GPU's counters are in use ({})", detail),
              "pause DCGM with 'dcgmi profile --pause', and give each process a GPU of its own"};
    case Kind::counters_unsupported:
      return {fmt::format("the GPU's counters cannot be read ({})", detail),
              "they need CUPTI 12.6 Update 2 or later with its libnvperf_host.so, and no MPS, DCGM "
              "or other profiler; 'perfgate doctor' checks this machine"};
    case Kind::unknown_counter:
      return {.cause = std::string(detail),
              .remedy = "'ncu --query-metrics' lists the names; each needs an ending such as .sum",
              .bad_input = true};
    case Kind::conditional_node:
      return {"a graph has a conditional node, and this CUPTI traces no work inside one",
              "set PERFGATE_CUPTI to the path of a libcupti.so of CUDA 12.8 or later"};
    case Kind::cupti_error: break;
  }
  return {fmt::format("CUPTI failed: {}", detail),
          "check that this CUPTI supports the GPU and driver; PERFGATE_CUPTI selects another"};
}

Problem describe_write_failure(int error_number) {
  return {"the probe could not write its records: " + system_message(error_number),
          error_number == EFBIG ? "raise 'ulimit -f'"
                                : "set TMPDIR to a folder with free space that all of the "
                                  "workload's processes can write"};
}

void Reconciler::expect(std::size_t calls, std::size_t operations) {
  reserve_huge(requests_, calls);
  reserve_huge(delivered_, operations);
}

void Reconciler::asked(SpanKind kind, std::uint32_t correlation, Nanos time) {
  if (wire::asks_for_work(kind)) {
    requests_.push_back({kind, correlation});
    last_request_ = std::max(last_request_, time);
  }
}

void Reconciler::delivered(std::uint32_t correlation) {
  // All the nodes of a graph share one.
  if (delivered_.empty() || delivered_.back() != correlation) {
    delivered_.push_back(correlation);
  }
}

std::optional<Problem> Reconciler::loss(ProcessId process, std::optional<Nanos> flushed_at,
                                        bool has_silent_graph) {
  const bool flushed = flushed_at.has_value();
  const bool asked_too_late = flushed && last_request_ > *flushed_at;
  sort_nearly_sorted(std::span(delivered_));
  Finger finger;
  const auto is_missing = [&](const Request& request) {
    const auto next =
        finger.seek(delivered_, [&](std::uint32_t id) { return id < request.correlation; });
    if (next != delivered_.end() && *next == request.correlation) {
      // A graph has many records. Without a flush, only later work shows that all have come.
      return request.kind == SpanKind::graph_launch && !flushed && *next == delivered_.back();
    }
    // A launch always runs a kernel. A copy or a graph may be empty, so its silence counts only
    // where something else suggests a loss: no flush, or no record ever after a late call or a
    // graph that had to run something.
    const bool owes_work = request.kind == SpanKind::graph_launch && !has_silent_graph;
    return request.kind == SpanKind::launch || !flushed ||
           ((owes_work || asked_too_late) && next == delivered_.end());
  };
  const auto missing = static_cast<std::size_t>(std::ranges::count_if(requests_, is_missing));
  if (missing == 0) {
    return std::nullopt;
  }
  const std::string work =
      fmt::format("the GPU work of {} of its {}", missing, counted(requests_.size(), "call"));
  if (asked_too_late) {
    return Problem{
        fmt::format("process {} was exiting, too late to record {}", process, work),
        "finish with the GPU before main returns, not in other threads or in static destructors"};
  }
  if (flushed) {
    return Problem{fmt::format("process {} did not record {}", process, work), k_one_profiler};
  }
  return Problem{fmt::format("process {} ended abruptly, before {} was recorded", process, work),
                 "let it exit normally, not through _exit, exec or a signal; close and join a pool "
                 "of Python workers before leaving its 'with' block"};
}

std::vector<std::uint32_t> Reconciler::outstanding() {
  sort_nearly_sorted(std::span(delivered_));
  std::vector<std::uint32_t> waiting;
  Finger finger;
  for (const Request& request : requests_) {
    const auto next =
        finger.seek(delivered_, [&](std::uint32_t id) { return id < request.correlation; });
    if (next == delivered_.end() || *next != request.correlation ||
        (request.kind == SpanKind::graph_launch && *next == delivered_.back())) {
      waiting.push_back(request.correlation);
    }
  }
  std::ranges::sort(waiting);
  return waiting;
}

std::optional<Problem> clock_mismatch(const Trace& trace) {
  // CUPTI interpolates between the GPU's clock and the host's, so small errors are ordinary.
  constexpr Nanos tolerance = std::chrono::milliseconds(100);
  const Nanos worst = trace.work.greatest_lead;
  if (worst <= tolerance) {
    return std::nullopt;
  }
  return Problem{fmt::format("GPU work is timed {} before its launch", format_duration(worst)),
                 "turn off any other profiler in the workload, which may change CUPTI's clock"};
}

}  // namespace perfgate
