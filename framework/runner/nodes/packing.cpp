#include <fmt/format.h>
#include <zstd.h>

#include <memory>
#include <type_traits>

#include "framework/base/text.hpp"
#include "framework/formats/json_fields.hpp"
#include "framework/runner/nodes/part.hpp"

namespace perfgate {
namespace {

// The members that travel, stated once for both ways. A message lives for one run, and both ends
// must be the same release, so a change needs no migration. Where all of a type's members travel,
// they are bound, so that a new one is not forgotten.

void members(auto& io, Stored<Numbering> auto& it) {
  io(it.call, it.index, it.size);
}
void members(auto& io, Stored<StepMarker> auto& it) {
  auto& [kind, name, launches] = it;
  io(kind, name, launches);
}
void members(auto& io, Stored<Window> auto& it) {
  auto& [kind, pattern, skip_steps, max_steps, marker] = it;
  io(kind, pattern, skip_steps, max_steps, marker);
}
void members(auto& io, Stored<Budget> auto& it) {
  io(it.metric, it.scope.kind, it.scope.pattern, it.each);
}
void members(auto& io, Stored<Workload> auto& it) {
  io(it.source, it.window, it.timeout, it.watch_device, it.locate, it.budgets);
}
void members(auto& io, Stored<Order> auto& it) {
  io(it.run, it.kind, it.cuda, it.workload, it.gpu, it.inherited, it.own_tree, it.other_tree);
}
void members(auto& io, Stored<Arrival> auto& it) {
  io(it.run, it.node, it.task, it.node_list, it.parts);
}
void members(auto& io, Stored<Problem> auto& it) {
  io(it.cause, it.remedy, it.bad_input);
}
void members(auto& io, Stored<Subject> auto& it) {
  io(it.kind, it.name, it.range);
}
void members(auto& io, Stored<Figure> auto& it) {
  auto& [value, missing, remark, extrapolated] = it;
  io(value, missing, remark, extrapolated);
}
void members(auto& io, Stored<Sample::Entry> auto& it) {
  io(it.figures, it.facts);
}
void members(auto& io, Stored<SourceLine> auto& it) {
  io(it.file, it.line, it.function, it.text, it.in_library);
}
void members(auto& io, Stored<Stack> auto& it) {
  auto& [lines, operator_name, costs, modules, kernels] = it;
  io(lines, operator_name, costs, modules, kernels);
}
void members(auto& io, Stored<Origins> auto& it) {
  io(it.wall_time, it.steps, it.sample_period, it.lines, it.stacks, it.modules, it.digests);
}
void members(auto& io, Stored<Lengths> auto& it) {
  io(it.count, it.values);
}
void members(auto& io, Stored<Environment> auto& it) {
  auto& [gpu, driver, cuda, cpu, cpu_count, machine] = it;
  io(gpu, driver, cuda, cpu, cpu_count, machine);
}
void members(auto& io, Stored<Provenance> auto& it) {
  io(it.gpu, it.environment, it.step_marker, it.warm_up_steps, it.redefined, it.unfinished);
}
void members(auto& io, Stored<GpuUse> auto& it) {
  io(it.uuid, it.name, it.contexts, it.residents, it.most_listed, it.if_alone, it.if_first);
}
void members(auto& io, Stored<CollectiveKind> auto& it) {
  auto& [name, count, time] = it;
  io(name, count, time);
}
void members(auto& io, Stored<Collective> auto& it) {
  io(it.kind, it.time.start, it.time.end);
}
void members(auto& io, Stored<Doing> auto& it) {
  auto& [activity, detail, time] = it;
  io(activity, detail, time);
}
void members(auto& io, Stored<RankSummary> auto& it) {
  auto& [seat, host, figures, kinds, collectives, doings] = it;
  io(seat.rank, seat.device, host, figures, kinds, collectives, doings);
}
void members(auto& io, Stored<Part> auto& it) {
  io(it.run, it.problem, it.was_stopped, it.tenure.start, it.tenure.end, it.cover, it.why_uncovered,
     it.sample.subjects, it.sample.origins, it.illustration, it.ranks, it.steps, it.occurrences,
     it.blind_spots, it.window, it.provenance, it.gpus, it.gpu_uses, it.used_cuda, it.ran_python,
     it.was_ended);
}

template <typename Value>
concept PlainNumber = std::is_scalar_v<Value> || std::same_as<Value, Nanos>;

struct Packer {
  void operator()(const auto&... values) { (put(values), ...); }

  template <typename Value>
  void put(const Value& value) {
    if constexpr (PlainNumber<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::same_as<Value, std::string>) {
      put(value.size());
      bytes += value;
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) {
        put(*value);
      }
    } else if constexpr (std::ranges::range<Value>) {
      put(value.size());
      for (const auto& item : value) {
        put(item);
      }
    } else {
      members(*this, value);
    }
  }

  std::string bytes;
};

[[noreturn]] void refuse_message() {
  throw Error("", "it is damaged or cut short", "check the shared folder's disk for space");
}

struct Unpacker {
  void operator()(auto&... values) { (get(values), ...); }

  std::string_view take(std::size_t size) {
    if (size > bytes.size()) {
      refuse_message();
    }
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }

  template <typename Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }

  template <typename Value>
  void get(Value& value) {
    if constexpr (PlainNumber<Value>) {
      std::ranges::copy(take(sizeof value), reinterpret_cast<char*>(&value));
    } else if constexpr (std::same_as<Value, std::string>) {
      value = take(next<std::size_t>());
    } else if constexpr (requires { value.has_value(); }) {
      if (next<bool>()) {
        get(value.emplace());
      }
    } else if constexpr (std::ranges::range<Value>) {
      for (auto left = next<std::size_t>(); left > 0; --left) {
        if constexpr (requires { typename Value::mapped_type; }) {
          get(value.try_emplace(value.end(), next<typename Value::key_type>())->second);
        } else {
          value.insert(value.end(), next<typename Value::value_type>());
        }
      }
    } else {
      members(*this, value);
    }
  }

  std::string_view bytes;
};

constexpr std::string_view k_message_start = "perfgate ";

/// Raise the last number with any change to the members.
std::string message_header() {
  return fmt::format("{}{}, definitions {}, layout 1\n", k_message_start, PERFGATE_VERSION,
                     k_definitions);
}

std::string compressed(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), 0);
  frame.resize(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
  return frame;
}

std::string decompressed(std::string_view frame) {
  // Its codes for errors are larger too.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > k_largest_whole_file) {
    refuse_message();
  }
  std::string bytes(size, 0);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) {
    refuse_message();
  }
  return bytes;
}

}  // namespace

std::string Arrival::label() const {
  return task ? fmt::format("{} (task {})", node, task->index) : node;
}

template <typename Message>
std::string pack(const Message& message) {
  Packer packer;
  packer(message);
  return message_header() + compressed(packer.bytes);
}

template <typename Message>
Message unpack(std::string_view bytes) {
  const std::string header = message_header();
  if (!bytes.starts_with(header)) {
    const std::size_t end = bytes.substr(0, 2 * header.size()).find('\n');
    if (!bytes.starts_with(k_message_start) || end == std::string_view::npos) {
      refuse_message();
    }
    throw Error("",
                fmt::format("it is from {}, and this is {}", bytes.substr(0, end), trim(header)),
                "use the gate's own perfgate on every node; $PERFGATE_PREFIX says where that is");
  }
  const std::string packed = decompressed(bytes.substr(header.size()));
  return Unpacker{packed}.next<Message>();
}

template std::string pack(const Order&);
template std::string pack(const Arrival&);
template std::string pack(const Part&);
template Order unpack(std::string_view);
template Arrival unpack(std::string_view);
template Part unpack(std::string_view);

}  // namespace perfgate
