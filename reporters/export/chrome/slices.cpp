#include "reporters/export/chrome/slices.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/kernels/kernel_names.hpp"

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

/// The ranges that are open in each process as time advances, outermost first.
class OpenRanges {
 public:
  explicit OpenRanges(const std::vector<Range>& ranges)
      : next_(ranges.begin()), end_(ranges.end()) {}

  const std::vector<const Range*>& at(ProcessId process, Nanos time) {
    for (; next_ != end_ && next_->time.start <= time; ++next_) {
      open_[next_->process].push_back(&*next_);
    }
    std::vector<const Range*>& open = open_[process];
    std::erase_if(open, [&](const Range* range) { return range->time.end <= time; });
    return open;
  }

 private:
  std::vector<Range>::const_iterator next_;
  std::vector<Range>::const_iterator end_;
  std::map<ProcessId, std::vector<const Range*>> open_;
};

class SliceWriter {
 public:
  SliceWriter(const Trace& trace, Tracks& tracks, Writer& out)
      : trace_(trace),
        tracks_(tracks),
        out_(out),
        open_ranges_(trace.ranges),
        call_tracks_(trace.calls.size()) {
    for (NameId id = 0; id < trace.names.size(); ++id) {
      names_.push_back(json_string(trace.names[id]));
    }
  }

  void write_host_events() {
    std::vector<std::variant<const Range*, const Call*, const HostEvent*>> events;
    const auto add = [&](const auto& event) { events.emplace_back(&event); };
    std::ranges::for_each(trace_.ranges, add);
    std::ranges::for_each(trace_.calls, add);
    std::ranges::for_each(trace_.os_calls, add);
    std::ranges::stable_sort(events, {}, [](const auto& any) {
      return std::visit([](const HostEvent* event) { return drawing_order(event->time); }, any);
    });
    for (const auto& any : events) {
      std::visit([&](const auto* event) { write(*event); }, any);
    }
    for (const Range& mark : trace_.marks) {
      out_.open('i', "user_annotation", names_[mark.name], tracks_.of_thread(mark),
                mark.time.start);
      out_.print(R"(,"s":"t","args":{{"thread":{})", mark.thread);
      close(mark);
    }
  }

  /// Needs the tracks of the calls, so it comes second.
  void write_operations() {
    struct Entry {
      std::variant<const Kernel*, const Copy*, const Memset*, const GraphRun*> any;
      const Operation* operation;
      Track track;
    };
    std::vector<Entry> entries;
    for_each_operation(trace_, [&](const auto& work) { entries.push_back({&work, &work, {}}); });
    std::ranges::stable_sort(entries, {},
                             [](const Entry& e) { return drawing_order(e.operation->time); });
    for (Entry& entry : entries) {
      entry.track = tracks_.place(*entry.operation);
    }
    std::ranges::stable_sort(entries, {},
                             [&](const Entry& e) { return launch_time(trace_, *e.operation); });
    for (const Entry& entry : entries) {
      std::visit([&](const auto* work) { write(*work, entry.track); }, entry.any);
      out_.print("}}}}");
      write_flow(*entry.operation, entry.track);
    }
  }

 private:
  Track open(const HostEvent& event, std::string_view category) {
    const Track track = tracks_.place(event);
    out_.open_slice(category, names_[event.name], track, event.time);
    out_.print(R"(,"args":{{"thread":{})", event.thread);
    return track;
  }

  void close(const Range& range) {
    if (range.domain != 0) {
      out_.print(R"(,"domain":{})", names_[range.domain]);
    }
    out_.print("}}}}");
  }

  void write(const Range& range) {
    open(range, "user_annotation");
    close(range);
  }

  void write(const Call& call) {
    const std::string& name = trace_.names[call.name];
    const bool driver = name.starts_with("cu") && !name.starts_with("cuda");
    call_tracks_[&call - trace_.calls.data()] = open(call, driver ? "cuda_driver" : "cuda_runtime");
    out_.print(R"(,"correlation":{}}}}})", call.correlation);
  }

  void write(const HostEvent& os_call) {
    open(os_call, "os_runtime");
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
    std::string& shown = kernel_names_[kernel.name];
    if (shown.empty()) {
      shown = json_string(demangle(trace_.names[kernel.name]));
    }
    open(kernel, track, "kernel", shown);
    if (shown != names_[kernel.name]) {
      out_.print(R"(,"mangled name":{})", names_[kernel.name]);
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
    out_.print(R"(,"NVTXRegions":[)");
    std::string_view separator;
    for (const Range* range : open_ranges_.at(kernel.process, launch_time(trace_, kernel))) {
      out_.print("{}{}", std::exchange(separator, ","), names_[range->name]);
    }
    out_.print("]");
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
  OpenRanges open_ranges_;
  std::vector<Track> call_tracks_;
  /// As JSON strings.
  std::vector<std::string> names_;
  std::map<NameId, std::string> kernel_names_;
  std::uint64_t flows_ = 0;
};

}  // namespace

void write_slices(const Trace& trace, Tracks& tracks, Writer& writer) {
  SliceWriter slices(trace, tracks, writer);
  slices.write_host_events();
  slices.write_operations();
}

}  // namespace perfgate::chrome_export
