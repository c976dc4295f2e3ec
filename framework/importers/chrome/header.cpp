#include "framework/importers/chrome/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/versions.hpp"
#include "framework/importers/chrome/invalid_json.hpp"
#include "framework/importers/common/decimal.hpp"

namespace perfgate::chrome {
namespace {

std::int64_t read_integer(JsonReader& json, std::string_view key) {
  const std::optional<std::int64_t> number = parse_decimal(json.text());
  if (!number) {
    json.fail(fmt::format("'{}' is not a valid number", key));
  }
  return *number;
}

/// An object's members as text. One that is absent or null reads as empty.
std::map<std::string, std::string> read_texts(JsonReader& json) {
  std::map<std::string, std::string> texts;
  json.members([&](std::string_view key) {
    // The key lasts only until its value is read.
    std::string& target = texts[std::string(key)];
    const std::string_view text = json.text();
    target = text == "null" ? "" : text;
  });
  return texts;
}

void read_devices(JsonReader& json, Trace& trace) {
  trace.devices.clear();
  json.elements([&] {
    auto device = read_texts(json);
    const std::int64_t id = parse_decimal(device["id"]).value_or(std::ssize(trace.devices));
    trace.devices.push_back({static_cast<DeviceId>(id), device["name"], device["uuid"]});
  });
}

/// Some builds of Kineto append their log to the trace, a list of lines for each level.
void read_log(JsonReader& json, Trace& trace) {
  struct Sign {
    std::string_view words;
    const char* cause;
    const char* remedy;
  };
  constexpr const char* stopped = "the PyTorch profiler ran out of buffers and stopped early";
  constexpr const char* record_less =
      "profile fewer steps, or raise ACTIVITIES_MAX_GPU_BUFFER_SIZE_MB in $KINETO_CONFIG";
  constexpr auto signs = std::to_array<Sign>({
      {"Exceeded max GPU buffer count", stopped, record_less},
      {" stopped early? = 1", stopped, record_less},
      {"] Dropped ", "the PyTorch profiler dropped records", record_less},
      {"CUDA profiler activities will be missing", "the PyTorch profiler could not start CUPTI",
       "record the trace again, with no other profiler attached"},
  });
  json.elements([&] {
    const std::string_view line = json.text();
    for (const Sign& sign : signs) {
      if (line.find(sign.words) != std::string_view::npos &&
          std::ranges::count(trace.losses, sign.cause, &Problem::cause) == 0) {
        trace.losses.push_back({.cause = sign.cause, .remedy = sign.remedy});
      }
    }
  });
}

Environment read_environment(JsonReader& json) {
  auto texts = read_texts(json);
  const auto cpu_count = static_cast<int>(parse_decimal(texts["cpu_count"]).value_or(0));
  return {texts["gpu"], texts["driver"], texts["cuda"], texts["cpu"], cpu_count, texts["machine"]};
}

BlindSpot read_blind_spot(JsonReader& json) {
  auto spot = read_texts(json);
  const std::optional<std::uint8_t> activity = parse_digits<std::uint8_t>(spot["activity"]);
  if (!activity || static_cast<Activity>(*activity) > Activity::stacks) {
    json.fail("a blind spot has no valid 'activity'");
  }
  return {static_cast<Activity>(*activity), spot["cause"]};
}

Process read_process(JsonReader& json) {
  auto process = read_texts(json);
  const std::optional<ProcessId> id = parse_digits<ProcessId>(process["id"]);
  if (!id) {
    json.fail("a process has no valid 'id'");
  }
  return {*id, parse_digits<int>(process["rank"]), process["host"],
          Nanos(parse_decimal(process["clock_offset_ns"]).value_or(0))};
}

void read_own_member(JsonReader& json, const std::string& key, Header& header, Trace& trace) {
  if (key == "version") {
    header.version = read_integer(json, key);
    if (header.version > k_chrome_export_version) {
      throw NewerFormat("", "a later perfgate exported this trace", "upgrade perfgate");
    }
  } else if (key == "captured") {
    header.captured = Activities::from_bits(static_cast<std::uint32_t>(read_integer(json, key)));
  } else if (key == "losses") {
    json.elements([&] {
      auto loss = read_texts(json);
      trace.losses.push_back({loss["cause"], loss["remedy"]});
    });
  } else if (key == "blind_spots") {
    json.elements([&] { trace.blind_spots.push_back(read_blind_spot(json)); });
  } else if (key == "processes") {
    json.elements([&] { trace.processes.push_back(read_process(json)); });
  } else if (key == "environment") {
    trace.environment = read_environment(json);
  } else if (key == "start_ns") {
    trace.usage.lifetime.start = Nanos(read_integer(json, key));
  } else if (key == "end_ns") {
    trace.usage.lifetime.end = Nanos(read_integer(json, key));
  } else if (key == "cpu_time_ns") {
    trace.usage.cpu_time = Nanos(read_integer(json, key));
  } else if (key == "peak_rss") {
    trace.usage.peak_rss = read_integer(json, key);
  } else {
    json.skip();
  }
}

}  // namespace

void read_header_member(JsonReader& json, std::string_view key, Header& header, Trace& trace) {
  if (key == "baseTimeNanoseconds") {
    header.base_time = Nanos(read_integer(json, "baseTimeNanoseconds"));
  } else if (key == "schemaVersion") {
    header.kineto_schema = parse_digits<int>(json.text()).has_value();
  } else if (key == "deviceProperties" || key == "computeProperties") {
    read_devices(json, trace);
  } else if (key == "cuda_driver_version") {
    if (const auto version = static_cast<int>(parse_decimal(json.text()).value_or(0));
        version > 0) {
      trace.environment.cuda = cuda_version_text(version);
    }
  } else if (key == "INFO" || key == "WARNING" || key == "ERROR") {
    read_log(json, trace);
  } else if (key == "perfgate") {
    json.members(
        [&](std::string_view own) { read_own_member(json, std::string(own), header, trace); });
  } else {
    skip_unused_member(json, std::string(key));
  }
}

void skip_unused_member(JsonReader& json, const std::string& key) {
  json.read_or_salvage([&] { json.skip(); },
                       [&](std::string_view text) { return unused_members_length(key, text); });
}

}  // namespace perfgate::chrome
