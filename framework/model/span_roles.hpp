#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "framework/model/events.hpp"
#include "framework/model/idle_cause.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {

/// What a kind of span means to the analysis.
struct SpanRole {
  SpanKind kind{};
  /// What the GPU's idle time is put down to meanwhile, if to anything.
  std::optional<IdleCause> idle_cause;
  /// Globs for the ranges of this kind, as our hook, PyTorch's profiler and XLA name them. Going
  /// by name lets the kind survive any format that can hold a range.
  std::array<std::string_view, 12> names{};
};

/// A kind that is not listed explains nothing.
inline constexpr auto k_span_roles = std::to_array<SpanRole>({
    {SpanKind::launch, IdleCause::launch},
    {SpanKind::graph_launch, IdleCause::launch},
    {SpanKind::copy, IdleCause::launch},
    {SpanKind::memset, IdleCause::launch},
    {SpanKind::sync, IdleCause::sync},
    {SpanKind::alloc, IdleCause::allocation},
    {SpanKind::free, IdleCause::allocation},
    {SpanKind::load, IdleCause::loading},
    {SpanKind::os_call, IdleCause::os},
    {SpanKind::data_wait, IdleCause::data, {"DataLoader.__next__", "enumerate(DataLoader)#*"}},
    {SpanKind::data_fetch, std::nullopt, {"DataLoader.fetch"}},
    {SpanKind::optimizer_step, std::nullopt, {wire::k_optimizer_step, "Optimizer.step#*"}},
    {SpanKind::profiler_step, std::nullopt, {"ProfilerStep#*"}},
    {SpanKind::compile,
     IdleCause::loading,
     {"torch.compile", "* (dynamo_timed)", "triton.compile", "jax.jit (*)", "torch.cuda.graph",
      "XlaCompile*:#*", "XlaPass*:#*", "XlaEmit*:#*", "XlaOptimize*:#*", "XlaBufferAssignment:#*",
      "XlaMemoryScheduler:#*", "XlaCreate*Executable:#*"}},
    {SpanKind::autotune, IdleCause::autotuning, {"triton.autotune", "XlaAutotun*"}},
    {SpanKind::garbage_collection,
     IdleCause::garbage_collection,
     {wire::k_young_collection, wire::k_full_collection, wire::k_asked_collection}},
    {SpanKind::file_io, IdleCause::file_io, {"File I/O"}},
});

}  // namespace perfgate
