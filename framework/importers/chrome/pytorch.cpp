#include "framework/importers/chrome/pytorch.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include "framework/base/error.hpp"
#include "framework/formats/migrations/traces.hpp"
#include "framework/importers/chrome/header.hpp"
#include "framework/importers/chrome/launches.hpp"
#include "framework/importers/chrome/timeline.hpp"
#include "framework/importers/common/json_reader.hpp"
#include "framework/importers/common/profiler_trace.hpp"

namespace perfgate {
namespace {

/// Walks the keys, since `traceEvents` can follow any amount of the user's metadata.
bool is_chrome_trace(const Candidate& candidate) {
  const bool names_events = candidate.head.find("\"traceEvents\"") != std::string::npos;
  bool like_kineto = false;
  try {
    JsonReader json(candidate.path);
    const bool bare_events = json.enter_array();
    if ((bare_events && !json.next_element()) || !json.enter_object()) {
      return false;
    }
    while (const auto key = json.next_key()) {
      if (*key == (bare_events ? "ph" : "traceEvents")) {
        return true;
      }
      like_kineto |= *key == "deviceProperties" || *key == "computeProperties";
      // Results have a size limit, which must apply before they are read.
      if (!like_kineto && !names_events && (*key == "benchmarks" || *key == "context")) {
        return false;
      }
      json.skip();
    }
  } catch (const Error&) {
    // If the file is ours, reading it will report the damage.
    return like_kineto || names_events;
  }
  return like_kineto;
}

/// ONNX Runtime's and PaddlePaddle's profiles share categories with Kineto, but not their meaning.
bool is_from_kineto(chrome::Likeness events, const chrome::Header& header, const Trace& trace) {
  return events != chrome::Likeness::none &&
         header.kineto_schema.value_or(events == chrome::Likeness::certain ||
                                       !trace.devices.empty());
}

/// Our own exports have none, unless they were edited.
void refuse_reversed_work(const Trace& trace) {
  for_each_operation(trace, [](const Operation& work) {
    if (work.time.end < work.time.start) {
      throw Error("", "a GPU operation ends before it starts", "export the trace again");
    }
  });
}

Trace read_chrome_trace(const Path& path) {
  Trace trace;
  chrome::Header header;
  JsonReader json(path);
  bool has_list = json.enter_array();
  chrome::MergedRanks ranks;
  chrome::Likeness likeness = chrome::Likeness::none;
  if (has_list) {
    likeness = chrome::read_timeline(json, ranks, trace);
  } else {
    json.members([&](std::string_view key) {
      if (key != "traceEvents") {
        chrome::read_header_member(json, key, header, trace);
      } else if (json.enter_array()) {
        has_list = true;
        likeness = std::max(likeness, chrome::read_timeline(json, ranks, trace));
      } else {
        json.skip();
      }
    });
  }
  json.expect_end();
  if (!has_list || (!is_from_kineto(likeness, header, trace) && !header.captured)) {
    throw Error("", "the trace has no events of the PyTorch profiler",
                "record it with torch.profiler.profile and export_chrome_trace, or with "
                "jax.profiler.trace; from Proton, give the .hatchet file");
  }

  if (header.captured) {
    refuse_reversed_work(trace);
    chrome::settle_timeline(trace, header.base_time);
    trace.captured = *header.captured;
    if (header.version == 1) {
      migrations::ranks_from_marks(trace);
    }
    finish(trace);
    return trace;
  }
  drop_untimed_work(trace);
  chrome::settle_timeline(trace, header.base_time);
  // No file says whether CUDA was traced, so one without kernels shows none. It cannot be gated.
  trace.captured.add({Activity::kernels, Activity::copies});
  chrome::infer_launches(trace, ranks);
  ranks.name_devices(trace);
  finish_profiler_trace(trace);
  return trace;
}

}  // namespace

Importer pytorch_importer() {
  return {.name = "pytorch",
          .summary = "PyTorch profiler JSON, plain or gzip, and perfgate's Chrome export",
          .recognises = is_chrome_trace,
          .read = read_chrome_trace};
}

}  // namespace perfgate
