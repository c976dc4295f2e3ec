#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "framework/importers/common/json_reader.hpp"
#include "framework/model/device_sample.hpp"
#include "framework/model/events.hpp"

namespace perfgate::chrome {

/// What an event is to us, under any of the spellings of its `cat`.
enum class Category {
  /// Not one of Kineto's, or none.
  unknown,
  /// One of Kineto's that no metric needs.
  unused,
  /// An operator or a Python function, which shows that annotations were being recorded.
  host_work,
  annotation,
  call,
  kernel,
  copy,
  memset,
  graph_run,
  os_call,
  device_sample,
};

/// The numbers that we use from an event and its `args`; absent where the file has no number.
struct Fields {
  using Number = std::optional<std::int64_t>;

  /// In nanoseconds.
  Number start, duration;
  Number pid, tid, id;
  Number device, stream, correlation, bytes, graph, graph_node;
  Number registers, shared, dynamic_shared;
  Dim3 grid, block;
  /// Where Cuspy shows a graph's node on another stream than it ran in.
  Number original_stream;
  /// Cuspy's description of a copy, as CUPTI's codes.
  Number copy_kind, source_kind, destination_kind;
  Number device_type, memory_device, reserved;
  /// Only our own exports have these.
  Number process, thread, copy_count;
  DeviceSample sample;
};

/// One element of `traceEvents`.
struct Event {
  Category category = Category::unknown;
  /// Its `ph`.
  char phase = 0;
  std::string name;
  std::string domain;
  /// Of an NCCL kernel: the name and the ranks of its process group, run together.
  std::string process_group;
  /// What a merge of ranks put before its `pid`.
  std::string rank_label;
  /// Whether its category is one of Kineto's that other tools do not have too.
  bool only_kineto = false;
  Fields fields;
};

/// Reads the next value into `event`, whose strings are reused. The keys may come in any order; the
/// rest are skipped as soon as the event proves to be of no use. An event that is not valid JSON is
/// read if what we use of it is sound.
void read_event(JsonReader& json, Event& event);

/// Whether we use that member of the `args` of Kineto's events.
bool is_used_argument(std::string_view key);

}  // namespace perfgate::chrome
