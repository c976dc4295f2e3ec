#include "reporters/export/chrome/slices.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/model/per_name.hpp"
#include "framework/trace/operations_by_start.hpp"
#include "framework/trace/range_index.hpp"

namespace perfgate::chrome_export {
namespace {

/// "Memcpy HtoD (Pageable -> Device)", the only place where Kineto says these things.
std::string copy_name(const Copy& copy) {
  constexpr EnumNames<CopyKind, 5> kinds{{"Unknown", "HtoD", "DtoH", "DtoD", "PtoP"}};
  constexpr EnumNames<HostMemory, 4> memories{{"Unknown", "Device", "Pageable", "Pinned"}};
  std::string_view source = memories.of(copy.host_memory);
  std::string_view destination = "Device";
  if (copy.kind == CopyKind::d2h) {
    std::swap(source, destination);
  }
  return fmt::format(R"j("Memcpy {} ({} -> {})")j", kinds.of(copy.kind), source, destination);
}

std::string quoted_demangled(const std::string& name) {
  return json_string(demangle(name));
}

std::string_view category_of(SpanKind kind, std::string_view name) {
  if (is_cuda_call(kind)) {
    return name.starts_with("cu") && !name.starts_with("cuda") ? "cuda_driver" : "cuda_runtime";
  }
  return kind == SpanKind::os_call ? "os_runtime" : "user_annotation";
}

class SliceWriter {
 public:
  SliceWriter(const Trace& trace, Tracks& tracks, Writer& out)
      : trace_(trace), tracks_(tracks), out_(out) {}

  void write_spans() {
    std::vector<const Span*> spans;
    for_each_span(trace_, [&](const Span& span) {
      if (!is_host_sample(span.kind)) {
        spans.push_back(&span);
      }
    });
    std::ranges::stable_sort(spans, {}, [](const Span* span) {
      return std::tuple(span->time.start, -span->time.end, !is_range(span->kind));
    });
    for (const Span* span : spans) {
      write(*span);
    }
  }

  /// Needs the tracks of the calls, so it comes second.
  void write_operations() {
    for_each_operation_by_start(trace_, [&](const auto& work) {
      const Track track = tracks_.place(work);
      write(work, track);
      out_.print("}}}}");
      write_flow(work, track);
    });
  }

 private:
  void write(const Span& span) {
    const std::string_view category = category_of(span.kind, trace_.names[span.name]);
    const bool is_instant = span.kind == SpanKind::mark;
    const Track track = is_instant ? tracks_.of_thread(span) : tracks_.place(span);
    if (is_instant) {
      out_.open('i', category, quoted_(span.name), track, span.time.start);
      out_.print(R"(,"s":"t")");
    } else {
      out_.open_slice(category, quoted_(span.name), track, span.time);
    }
    out_.print(R"(,"args":{{"thread":{})", span.thread);
    if (is_cuda_call(span.kind)) {
      call_tracks_[&span - trace_.calls.data()] = track;
      out_.print(R"(,"correlation":{})", span.correlation);
    } else if (span.domain != 0) {
      out_.print(R"(,"domain":{})", quoted_(span.domain));
    }
    out_.print("}}}}");
  }

  void open(const Operation& work, Track track, std::string_view category, std::string_view name,
            std::optional<std::uint64_t> bytes = {}) {
    out_.open_slice(category, name, track, work.time);
    out_.print(R"(,"args":{{"process":{},"device":{},"stream":{},"correlation":{})", work.process,
               work.device, work.stream, work.correlation);
    if (work.graph != 0) {
      out_.print(R"(,"graph id":{})", work.graph);
    }
    if (bytes) {
      out_.print(R"(,"bytes":{})", *bytes);
    }
  }

  void write(const Copy& copy, Track track) {
    open(copy, track, "gpu_memcpy", copy_name(copy), copy.bytes);
    if (copy.count != 1) {
      out_.print(R"(,"copy count":{})", copy.count);
    }
  }

  void write(const Memset& memset, Track track) {
    open(memset, track, "gpu_memset", R"j("Memset (Device)")j", memset.bytes);
  }

  void write(const GraphRun& run, Track track) { open(run, track, "gpu_graph", R"("CUDA graph")"); }

  void write(const Kernel& kernel, Track track) {
    const std::string& shown = demangled_(kernel.name);
    open(kernel, track, "kernel", shown);
    if (shown != quoted_(kernel.name)) {
      out_.print(R"(,"mangled name":{})", quoted_(kernel.name));
    }
    if (kernel.graph_node != 0) {
      out_.print(R"(,"graph node id":{})", kernel.graph_node);
    }
    if (const auto& [grid, block, registers, fixed, dynamic] = trace_.shapes[kernel.shape];
        kernel.shape != 0) {
      out_.print(R"(,"grid":[{},{},{}],"block":[{},{},{}],"registers per thread":{})", grid.x,
                 grid.y, grid.z, block.x, block.y, block.z, registers);
      out_.print(R"(,"shared memory":{},"dynamic shared memory":{})", fixed + dynamic, dynamic);
    }
    const std::vector<NameId> ranges = ranges_.open_at(kernel.process, launch_time(trace_, kernel));
    out_.print(R"(,"NVTXRegions":[{}])",
               fmt::join(std::views::transform(ranges, std::ref(quoted_)), ","));
  }

  /// Correlation ids cannot name flows: processes repeat them, and a graph's nodes share one.
  void write_flow(const Operation& work, Track track) {
    if (work.launch != k_no_launch) {
      out_.open('s', "ac2g", R"("ac2g")", call_tracks_[work.launch], launch_time(trace_, work));
      out_.print(R"(,"id":{}}})", ++flows_);
      out_.open('f', "ac2g", R"("ac2g")", track, work.time.start);
      out_.print(R"(,"id":{},"bp":"e"}})", flows_);
    }
  }

  const Trace& trace_;
  Tracks& tracks_;
  Writer& out_;
  RangeIndex ranges_{trace_};
  std::vector<Track> call_tracks_ = std::vector<Track>(trace_.calls.size());
  PerName<decltype(&json_string)> quoted_{trace_.names, json_string};
  PerName<decltype(&quoted_demangled)> demangled_{trace_.names, quoted_demangled};
  std::uint64_t flows_ = 0;
};

}  // namespace

void write_slices(const Trace& trace, Tracks& tracks, Writer& writer) {
  SliceWriter slices(trace, tracks, writer);
  slices.write_spans();
  slices.write_operations();
}

}  // namespace perfgate::chrome_export
