#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/common/decimal.hpp"
#include "framework/importers/common/json_reader.hpp"
#include "framework/importers/text/importers.hpp"

namespace perfgate {
namespace {

/// With context="python" a tree is as deep as the program's stack.
constexpr int k_deepest_frame = 1000;

/// Frames under which Proton lists the kernels that it launches itself, to compute metrics.
bool is_protons_own(std::string_view frame) {
  return frame.starts_with("__proton_launch_metadata") || frame == "<metric>";
}

/// Reads a tree of frames. A frame with a time is a kernel, and those above it are its ranges.
/// Times do not include those of children.
class FrameReader {
 public:
  FrameReader(JsonReader& json, Trace& trace) : json_(json), trace_(trace) {}

  void read_frame(std::uint32_t parent, int depth) {
    if (depth > k_deepest_frame) {
      json_.fail("the frames are nested more than 1,000 deep", "record with context=\"shadow\"");
    }
    auto& [kernels, ranges, metrics] = trace_.tallies;
    const std::size_t first_kernel = kernels.size();
    // Children come before the name. The root is no range.
    const auto own = static_cast<std::uint32_t>(depth == 0 ? 0 : ranges.size());
    if (depth > 0) {
      ranges.push_back({.parent = parent});
    }
    std::string name;
    Launches launches;
    json_.members([&](std::string_view key) {
      if (key == "children") {
        json_.elements([&] { read_frame(own, depth + 1); });
      } else if (key == "frame") {
        json_.members([&](std::string_view field) {
          field == "name" ? void(name = json_.text()) : json_.skip();
        });
      } else if (key == "metrics") {
        launches = read_metrics();
      } else {
        json_.skip();
      }
    });
    if (is_protons_own(name)) {
      kernels.resize(first_kernel);
      launches = {};
    }
    if (kernels.size() > first_kernel) {
      ranges[own].name = depth == 0 ? 0 : trace_.names.intern(name);
    } else if (depth > 0) {
      ranges.resize(own);
    }
    if (launches.time && (*launches.time > 0 || launches.count > 0)) {
      if (launches.count <= 0) {
        json_.fail("a kernel has a time, but no 'count'");
      }
      kernels.push_back({.name = trace_.names.intern(name),
                         .range = parent,
                         .launches = static_cast<std::uint64_t>(launches.count),
                         .time = Nanos(*launches.time)});
    }
  }

 private:
  struct Launches {
    std::optional<std::int64_t> time;
    std::int64_t count = 0;
  };

  /// Early versions wrote the keys with capitals.
  Launches read_metrics() {
    Launches launches;
    json_.members([&](std::string_view key) {
      if (key == "time (ns)" || key == "Time (ns)") {
        launches.time = parse_decimal(json_.text());
        if (launches.time.value_or(-1) < 0) {
          json_.fail("a kernel's time is not a valid number");
        }
      } else if (key == "count" || key == "Count") {
        launches.count = parse_decimal(json_.text()).value_or(0);
      } else {
        json_.skip();
      }
    });
    return launches;
  }

  JsonReader& json_;
  Trace& trace_;
};

/// The file is a list of the tree and a description of the GPUs, which does not name their models.
Trace read_hatchet(const Path& path) {
  Trace trace;
  JsonReader json(path);
  FrameReader frames(json, trace);
  json.elements([&] { frames.read_frame(0, 0); });
  json.expect_end();
  if (trace.tallies.kernels.empty()) {
    throw Error("", "this profile of Proton has no kernel with a time",
                "launch work between proton.start and proton.finalize, with the cupti back end");
  }
  trace.captured = {Activity::tallies};
  finish(trace);
  return trace;
}

bool is_hatchet(const Candidate& file) {
  const std::vector<std::string_view> words =
      split_at_any(std::string_view(file.head).substr(0, 200), " \t\r\n[{\":");
  return trim(file.head).starts_with('[') && !words.empty() &&
         (words[0] == "children" || words[0] == "frame" || words[0] == "metrics");
}

}  // namespace

Importer proton_importer() {
  return {"proton", "A .hatchet profile of Triton's Proton", is_hatchet, read_hatchet};
}

}  // namespace perfgate
