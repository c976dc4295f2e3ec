#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "framework/model/trace.hpp"
#include "probes/wire/records.hpp"

namespace perfgate {

/// Words for a loss that the probe reported.
Problem describe_loss(const wire::Loss& loss, std::string_view detail);

/// Words for a spool that could not be written, from the errno that said why.
Problem describe_write_failure(int error_number);

/// Checks one process's calls against the work that CUPTI delivered for them.
class Reconciler {
 public:
  /// Makes room for so many calls and operations.
  void expect(std::size_t calls, std::size_t operations);
  /// A call that took effect.
  void asked(SpanKind kind, std::uint32_t correlation, Nanos time);
  void delivered(std::uint32_t correlation);

  /// A loss if any call's work is missing. `flushed_at` is when the process emptied CUPTI's
  /// buffers, if it lived to.
  std::optional<Problem> loss(ProcessId process, std::optional<Nanos> flushed_at,
                              bool has_silent_graph);

  /// The correlations of the calls whose work may be still to come from a running process, sorted.
  std::vector<std::uint32_t> outstanding();

 private:
  struct Request {
    SpanKind kind;
    std::uint32_t correlation;
  };

  std::vector<Request> requests_;
  std::vector<std::uint32_t> delivered_;
  Nanos last_request_{};
};

/// A loss if GPU work in a finished trace began long before its launch.
std::optional<Problem> clock_mismatch(const Trace& trace);

}  // namespace perfgate
