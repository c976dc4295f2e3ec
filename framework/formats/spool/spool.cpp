#include "framework/formats/spool/spool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <span>
#include <unordered_map>

#include "framework/base/text.hpp"
#include "framework/formats/spool/caveats.hpp"
#include "framework/formats/spool/file.hpp"
#include "framework/formats/spool/graphs.hpp"
#include "framework/formats/spool/host_samples.hpp"
#include "framework/formats/spool/losses.hpp"
#include "framework/formats/spool/memory.hpp"
#include "framework/formats/spool/ranges.hpp"
#include "framework/formats/spool/stacks.hpp"
#include "framework/model/cupti_codes.hpp"
#include "framework/model/huge_pages.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

/// Each process may number the devices differently; the trace has one id for each physical device.
DeviceId add_device(Trace& trace, Device device) {
  if (const auto same = std::ranges::find(trace.devices, device.uuid, &Device::uuid);
      same != trace.devices.end()) {
    return same->id;
  }
  while (std::ranges::count(trace.devices, device.id, &Device::id) > 0) {
    ++device.id;
  }
  return trace.devices.emplace_back(std::move(device)).id;
}

Interval interval_of(wire::Time start, wire::Time end) {
  if (start < 0 || !is_possible(Nanos(end))) {
    throw Error("", "a record has an impossible time");
  }
  return {Nanos(start), Nanos(end)};
}

/// Adds one process's records to a trace.
class ProcessReader {
 public:
  ProcessReader(Trace& trace, const Path& path) : trace_(trace), file_(path) {}

  void read(Nanos end_of_run) {
    const std::size_t earlier_kernels = trace_.kernels.size();
    read_definitions();
    for (SpoolRecord record; file_.next(record);) {
      add(record);
    }
    ranges_.close(flushed_at_.value_or(end_of_run));
    add_memory_changes(trace_, process_, std::move(memory_), flushed_at_.value_or(last_work_));
    stacks_.add_node_origins(std::span(trace_.kernels).subspan(earlier_kernels));
    if (has_conditional_work_) {
      correlate_conditional_work(own_calls(), work_in_graphs());
    }
    if (std::optional<BlindSpot> spot = caveats_.blind_spot()) {
      trace_.blind_spots.push_back(*std::move(spot));
    }
    if (file_.header().unwritten > 0) {
      trace_.losses.push_back(describe_write_failure(file_.header().error));
    }
  }

  /// For a process that has ended, checks that all its work was recorded.
  void reconcile() {
    if (auto loss = reconciler_.loss(process_, flushed_at_, caveats_.has_silent_graph());
        loss && traces_work_ && file_.header().unwritten == 0) {
      trace_.losses.push_back(*std::move(loss));
    }
  }

  /// For one that may be running, drops what follows its first call whose work has not come, and
  /// returns when that was. Before `given_up`, only a launch is sure to have work.
  Nanos keep_what_is_whole(Nanos now, Nanos given_up) {
    if (flushed_at_ || !traces_work_) {
      reconcile();
      return now;
    }
    const std::vector<std::uint32_t> outstanding = reconciler_.outstanding();
    Nanos until = now;
    for (const Span& call : own_calls()) {
      if ((call.kind == SpanKind::launch || call.time.start >= given_up) &&
          std::ranges::binary_search(outstanding, call.correlation)) {
        until = std::min(until, call.time.start);
      }
    }
    std::uint32_t last = 0;
    for (const Span& call : own_calls()) {
      last = call.time.start < until ? std::max(last, call.correlation) : last;
    }
    std::erase_if(trace_.kernels, [&](const Kernel& kernel) {
      return kernel.process == process_ && kernel.correlation > last;
    });
    std::erase_if(trace_.spans, [&](const Span& span) {
      return span.process == process_ && span.time.start >= until;
    });
    return until;
  }

  void add_contexts(ContextOwners& owners) const {
    for (const auto& [ordinal, id] : devices_) {
      owners[id].insert(process_);
    }
  }

 private:
  struct KnownName {
    std::optional<std::uint32_t> id_in_file;
    NameId id = 0;
    SpanKind kind = SpanKind::call;
  };

  /// Names, devices, caveats and stacks come first, since the thread that uses one may not be the
  /// one that wrote it. The same pass counts the events, so that their lists need not grow.
  void read_definitions() {
    std::array<std::size_t, 256> counts{};
    const auto count_of = [&](wire::Type type) -> std::size_t& {
      return counts[static_cast<std::uint8_t>(type)];
    };
    for (SpoolRecord record; file_.next(record);) {
      ++count_of(record.head.type);
      if (record.head.type == wire::Type::name) {
        const std::uint32_t id = record.body<wire::Name>().id;
        texts_[id] = record.text<wire::Name>();
      } else if (record.head.type == wire::Type::device) {
        const auto device = record.body<wire::Device>();
        devices_[device.ordinal] = add_device(
            trace_,
            {device.ordinal, std::string(record.text<wire::Device>()), gpu_uuid_text(device.uuid)});
      } else if (record.head.type == wire::Type::caveat) {
        const wire::Caveat::Kind kind = record.body<wire::Caveat>().kind;
        caveats_.add(kind, record.text<wire::Caveat>());
      } else if (record.head.type >= wire::Type::place) {
        stacks_.define(record);
      }
    }
    file_.rewind();
    count_of(wire::Type::call) += count_of(wire::Type::placed_call);
    reserve_huge(trace_.kernels, count_of(wire::Type::kernel));
    reserve_huge(trace_.copies, count_of(wire::Type::copy));
    reserve_huge(trace_.memsets, count_of(wire::Type::memset));
    reserve_huge(trace_.calls, count_of(wire::Type::call));
    reserve_huge(trace_.tensor_levels, count_of(wire::Type::tensors));
    reserve_huge(memory_, count_of(wire::Type::memory));
    reserve_huge(trace_.spans, count_of(wire::Type::range) + count_of(wire::Type::os_call));
    reconciler_.expect(
        count_of(wire::Type::call),
        count_of(wire::Type::kernel) + count_of(wire::Type::copy) + count_of(wire::Type::memset));
  }

  void add(const SpoolRecord& record) {
    switch (record.head.type) {
      case wire::Type::call: add_call(record.body<wire::Call>(), record.head.thread); break;
      case wire::Type::kernel: add_kernel(record.body<wire::Kernel>()); break;
      case wire::Type::launch: add_launch(record); break;
      case wire::Type::copy: add_copy(record.body<wire::Copy>()); break;
      case wire::Type::memory: add_memory(record.body<wire::Memory>()); break;
      case wire::Type::tensors: add_tensors(record.body<wire::Tensors>()); break;
      case wire::Type::cuda_end: flushed_at_ = Nanos(record.body<wire::CudaEnd>().time); break;
      case wire::Type::memset: {
        const auto memset = record.body<wire::Memset>();
        trace_.memsets.push_back({operation(memset.work), memset.bytes});
        break;
      }
      case wire::Type::range: {
        const auto edge = record.body<wire::Range>();
        ranges_.add(edge, record.head.thread, record.text<wire::Range>());
        break;
      }
      case wire::Type::os_call: {
        const auto call = record.body<wire::OsCall>();
        trace_.spans.push_back(
            {interval_of(call.start, std::max(call.start, call.end)), process_, record.head.thread,
             trace_.names.intern(record.text<wire::OsCall>()), SpanKind::os_call});
        break;
      }
      case wire::Type::loss: {
        const auto loss = record.body<wire::Loss>();
        trace_.losses.push_back(describe_loss(loss, record.text<wire::Loss>()));
        break;
      }
      case wire::Type::cuda_start:
        trace_.environment.cuda = cuda_version_text(record.body<wire::CudaStart>().driver_version);
        traces_work_ = record.body<wire::CudaStart>().traces_work != 0;
        break;
      case wire::Type::rank:
        record.body<wire::Rank>();
        trace_.processes.push_back({process_, parse_digits<int>(record.text<wire::Rank>())});
        break;
      case wire::Type::placed_call: {
        const auto [call, stack] = record.body<wire::PlacedCall>();
        add_call(call, record.head.thread);
        trace_.calls.back().context = stacks_.context_of(stack);
        break;
      }
      case wire::Type::host_sample: add_sample(record.body<wire::HostSample>()); break;
      case wire::Type::no_stacks: add_lack_of_stacks(record); break;
      case wire::Type::place:
      case wire::Type::stack:
      case wire::Type::module_name:
      case wire::Type::graph_node:
      case wire::Type::name:
      case wire::Type::caveat:
      case wire::Type::device: break;
      default: throw Error("", "a record has an unknown type");
    }
  }

  void add_call(const wire::Call& call, ThreadId thread) {
    const KnownName& known = name(call.name);
    const Interval time = interval_of(call.start, std::max(call.start, call.end));
    // Filled in place: copying a struct whose fields were just written stalls the processor.
    Span& added = trace_.calls.emplace_back();
    added.time = time;
    added.process = process_;
    added.thread = thread;
    added.name = known.id;
    added.kind = known.kind;
    added.correlation = call.correlation;
    if (call.took_effect != 0) {
      reconciler_.asked(known.kind, call.correlation, time.end);
    }
  }

  void add_sample(const wire::HostSample& sample) {
    Span span{.time = interval_of(sample.start, std::max(sample.start, sample.end)),
              .process = process_,
              .thread = sample.thread,
              .kind = sample.is_running != 0 ? SpanKind::running : SpanKind::blocked};
    span.context = stacks_.context_of(sample.stack);
    trace_.spans.push_back(span);
  }

  void add_lack_of_stacks(const SpoolRecord& record) {
    record.body<wire::NoStacks>();
    const BlindSpot spot{Activity::stacks,
                         "a process gave no stacks: " + valid_utf8(record.text<wire::NoStacks>())};
    if (std::ranges::count(trace_.blind_spots, spot) == 0) {
      trace_.blind_spots.push_back(spot);
    }
  }

  void add_kernel(const wire::Kernel& kernel) {
    const Operation work = operation(kernel.work);
    const NameId id = name(kernel.name).id;
    const ShapeId shape = trace_.shapes.intern({{kernel.grid[0], kernel.grid[1], kernel.grid[2]},
                                                {kernel.block[0], kernel.block[1], kernel.block[2]},
                                                kernel.registers,
                                                kernel.static_shared,
                                                kernel.dynamic_shared});
    Kernel& added = trace_.kernels.emplace_back();
    static_cast<Operation&>(added) = work;
    added.name = id;
    added.shape = shape;
    added.graph_node = kernel.graph_node;
  }

  void add_launch(const SpoolRecord& record) {
    const auto launch = record.body<wire::Launch>();
    CountedLaunch counted{.time = Nanos(launch.time),
                          .process = process_,
                          .device = device(launch.device),
                          .kernel = name(launch.name).id,
                          .shape = {.grid = {launch.grid[0], launch.grid[1], launch.grid[2]},
                                    .block = {launch.block[0], launch.block[1], launch.block[2]},
                                    .dynamic_shared = launch.dynamic_shared},
                          .phase = launch.phase,
                          .waits_for_peers = launch.waits_for_peers != 0};
    for (auto bytes = record.text<wire::Launch>(); bytes.size() >= sizeof(double);
         bytes.remove_prefix(sizeof(double))) {
      double value = 0;
      std::memcpy(&value, bytes.data(), sizeof value);
      counted.values.push_back(std::isfinite(value) ? std::optional(value) : std::nullopt);
    }
    trace_.counting.launches.push_back(std::move(counted));
  }

  void add_copy(const wire::Copy& copy) {
    const CopyKind kind = copy_kind_from_cupti(copy.copy_kind);
    const HostMemory host = host_memory_from_cupti(kind, copy.source_kind, copy.destination_kind);
    trace_.copies.push_back({operation(copy.work), kind, host, copy.bytes, copy.count});
  }

  void add_memory(wire::Memory memory) {
    interval_of(memory.time, memory.time);
    memory.device = device(memory.device);
    memory_.push_back(memory);
  }

  void add_tensors(const wire::Tensors& held) {
    trace_.tensor_levels.push_back(
        {interval_of(held.time, held.time).start, process_, device(held.device), held.bytes});
  }
  std::span<Span> own_calls() { return std::span(trace_.calls).subspan(earlier_calls_); }

  std::vector<Operation*> work_in_graphs() {
    std::vector<Operation*> nodes;
    for_each_operation(trace_, [&](Operation& work) {
      if (work.process == process_ && work.graph != 0) {
        nodes.push_back(&work);
      }
    });
    return nodes;
  }

  Operation operation(const wire::Work& work) {
    if (work.end < work.start) {
      throw Error("", "GPU work ends before it starts");
    }
    reconciler_.delivered(work.correlation);
    last_work_ = std::max(last_work_, Nanos(work.end));
    has_conditional_work_ |= work.graph != 0 && work.correlation == 0;
    return {.time = interval_of(work.start, work.end),
            .process = process_,
            .device = device(work.device),
            .stream = work.stream,
            .graph = work.graph,
            .correlation = work.correlation};
  }

  DeviceId device(std::uint32_t ordinal) const {
    const auto known = devices_.find(ordinal);
    return known == devices_.end() ? ordinal : known->second;
  }

  /// Only names that are used enter the trace; the probe lists every call that it might record.
  const KnownName& name(std::uint32_t id) {
    KnownName& known = recent_names_[id % recent_names_.size()];
    if (known.id_in_file != id) {
      known = look_up(id);
    }
    return known;
  }

  KnownName look_up(std::uint32_t id) {
    const auto text = texts_.find(id);
    if (text == texts_.end()) {
      throw Error("", "a record refers to a name that is missing");
    }
    if (std::optional<Problem> loss = caveats_.loss_from(text->second);
        loss && std::ranges::count(trace_.losses, *loss) == 0) {
      trace_.losses.push_back(*std::move(loss));
    }
    return {id, trace_.names.intern(text->second), wire::classify_call(text->second)};
  }

  Trace& trace_;
  std::size_t earlier_calls_ = trace_.calls.size();
  SpoolFile file_;
  ProcessId process_ = file_.header().process;
  RangePairer ranges_{trace_, process_};
  Reconciler reconciler_;
  Caveats caveats_;
  StackReader stacks_{trace_};
  std::unordered_map<std::uint32_t, std::string> texts_;
  /// The probe numbers names in turn, so few ever share a place.
  std::array<KnownName, 4096> recent_names_;
  std::map<std::uint32_t, DeviceId> devices_;
  std::vector<wire::Memory> memory_;
  Nanos last_work_{};
  bool has_conditional_work_ = false;
  std::optional<Nanos> flushed_at_;
  bool traces_work_ = true;
};

/// `conclude` is given the reader of each file that could be read.
Trace read_files(const Path& folder, Nanos end, ContextOwners* owners,
                 const std::function<void(ProcessReader&)>& conclude) {
  Trace trace;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == wire::k_failure_extension) {
      trace.losses.push_back(describe_write_failure(std::atoi(entry.path().stem().c_str())));
    }
  }
  for (const Path& path : matching_files(folder, std::string("*") + wire::k_spool_extension)) {
    try {
      ProcessReader reader(trace, path);
      reader.read(end);
      conclude(reader);
      if (owners != nullptr) {
        reader.add_contexts(*owners);
      }
    } catch (const Error& error) {
      trace.losses.push_back(
          {fmt::format("the probe's file {} is damaged: {}", path.filename().string(),
                       error.cause()),
           "check TMPDIR for free space, and that the workload leaves $PERFGATE_SPOOL alone"});
    }
  }
  finish(trace);
  drop_samples_of_bystanders(trace);
  lend_stacks_of_waiting_threads(trace);
  if (auto loss = clock_mismatch(trace)) {
    trace.losses.push_back(*std::move(loss));
  }
  return trace;
}

}  // namespace

Trace read_spool(const Path& folder, Nanos end, ContextOwners* owners) {
  return read_files(folder, end, owners, &ProcessReader::reconcile);
}

Snapshot read_live_spool(const Path& folder, Nanos now, Nanos since) {
  const Nanos given_up = std::max(since, now - std::chrono::seconds(10));
  Snapshot snapshot{.whole_until = now};
  snapshot.trace = read_files(folder, now, &snapshot.owners, [&](ProcessReader& reader) {
    snapshot.whole_until = std::min(snapshot.whole_until, reader.keep_what_is_whole(now, given_up));
  });
  return snapshot;
}

}  // namespace perfgate
