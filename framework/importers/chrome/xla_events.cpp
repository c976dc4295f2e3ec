#include "framework/importers/chrome/xla_events.hpp"

#include <optional>

#include "framework/importers/common/decimal.hpp"
#include "framework/importers/common/json_reader.hpp"

namespace perfgate::chrome {
namespace {

class XlaReader {
 public:
  explicit XlaReader(const Path& path) : json_(path) {}

  XlaEvents read_all() && {
    const auto read_list = [&] { json_.elements([&] { read_one(); }); };
    if (json_.enter_object()) {
      while (const auto key = json_.next_key()) {
        *key == "traceEvents" ? read_list() : json_.skip();
      }
    } else {
      read_list();
    }
    json_.expect_end();
    return std::move(all_);
  }

 private:
  void read_one() {
    constexpr int microseconds = 3;
    XlaEvent event;
    std::string phase;
    std::optional<std::int64_t> start;
    std::optional<std::int64_t> duration;
    name_.clear();
    json_.members([&](std::string_view key) {
      if (key == "ph") {
        phase = json_.text();
      } else if (key == "name") {
        name_ = json_.text();
      } else if (key == "ts") {
        start = parse_decimal(json_.text(), microseconds);
      } else if (key == "dur") {
        duration = parse_decimal(json_.text(), microseconds);
      } else if (key == "pid") {
        event.pid = read_id();
      } else if (key == "tid") {
        event.tid = read_id();
      } else if (key == "args") {
        json_.members([&](std::string_view argument) { read_argument(argument, event); });
      } else {
        json_.skip();
      }
    });
    if (phase == "M" && name_ == "process_name") {
      all_.planes[event.pid] = label_;
    } else if (phase == "M" && name_ == "thread_name") {
      all_.tracks[{event.pid, event.tid}] = label_;
    } else if (phase == "X") {
      if (!start || !duration) {
        json_.fail("an event has no valid 'ts' and 'dur'");
      }
      event.time = {Nanos(*start), Nanos(*start + *duration)};
      add(event);
    }
  }

  void add(XlaEvent event) {
    ++all_.count;
    // A Python function is "$file.py:12 name".
    if (!name_.starts_with('$')) {
      event.name = all_.texts.intern(name_);
      all_.events.push_back(event);
    }
  }

  void read_argument(std::string_view key, XlaEvent& event) {
    event.is_kernel |= key == "kernel_details";
    event.is_whole_graph |= key == "cuda_graph_exec_id";
    event.is_step |= key == "step_num";
    event.is_internal |= key == "_src" || key == "hlo_op";
    if (key == "kernel_details" || key == "memcpy_details" || key == "memset_details") {
      event.details = all_.texts.intern(json_.text());
    } else if (key == "correlation_id") {
      event.correlation = read_id();
    } else if (key == "cuda_graph_id") {
      event.graph = read_id();
    } else if (key == "cuda_graph_node_id") {
      event.graph_node = read_id();
    } else if (key == "name") {
      label_ = json_.text();
    } else {
      json_.skip();
    }
  }

  /// Ids that are wider than ours keep the low bits, in which they differ.
  std::uint32_t read_id() {
    return static_cast<std::uint32_t>(parse_decimal(json_.text()).value_or(0));
  }

  JsonReader json_;
  XlaEvents all_;
  std::string name_;
  /// The argument `name`.
  std::string label_;
};

}  // namespace

XlaEvents read_xla_events(const Path& path) {
  return XlaReader(path).read_all();
}

}  // namespace perfgate::chrome
