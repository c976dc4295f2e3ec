#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "framework/importers/text/benchmark_json.hpp"
#include "framework/importers/text/importers.hpp"

namespace perfgate {
namespace {

struct KnownTag {
  std::string_view tag;
  const char* name;
  double factor;
};

/// The first of two tags for one name wins: a CPU-only benchmark has no GPU time.
constexpr auto k_known_tags = std::to_array<KnownTag>({
    {"nv/cold/time/gpu/mean", "real_time", 1e9},
    {"nv/cpu_only/time/cpu/mean", "real_time", 1e9},
    {"nv/cold/time/cpu/mean", "cpu_time", 1e9},
    {"nv/cpu_only/time/cpu/mean", "cpu_time", 1e9},
    {"nv/batch/time/gpu/mean", "batch_time", 1e9},
    {"nv/cold/bw/item_rate", "items_per_second", 1},
    {"nv/cold/bw/global/bytes_per_second", "bytes_per_second", 1},
    {"nv/cold/bw/global/utilization", "bandwidth_utilization", 1},
});

/// Before version 1.0 of the file, summaries had titles in place of tags.
constexpr auto k_titles = std::to_array<std::pair<const char*, const char*>>({
    {"Average GPU Time (Cold)", "nv/cold/time/gpu/mean"},
    {"Average CPU Time (Cold)", "nv/cold/time/cpu/mean"},
    {"Average GPU Time (Batch)", "nv/batch/time/gpu/mean"},
    {"Number of Samples (Cold)", "nv/cold/sample_size"},
    {"Element Throughput", "nv/cold/bw/item_rate"},
    {"Average Global Memory Throughput", "nv/cold/bw/global/bytes_per_second"},
});

/// NVBench writes numbers as strings, to keep all 64 bits.
std::optional<double> finite_number(const JsonField& field) {
  if (field.is_number()) {
    return field.number();
  }
  const std::string text = field.text();
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = status == std::errc{} && end == text.data() + text.size();
  return whole && std::abs(value) < 1e290 ? std::optional(value) : std::nullopt;
}

std::map<std::string, double, std::less<>> summaries_of(const JsonField& state) {
  std::map<std::string, double, std::less<>> values;
  if (const auto titled = state.find("summaries"); titled && titled->is_object()) {
    for (const auto& [title, tag] : k_titles) {
      const std::optional<JsonField> summary = titled->find(title);
      const auto datum = summary ? (*summary)["value"].find("value") : std::nullopt;
      if (const std::optional<double> value = datum ? finite_number(*datum) : std::nullopt) {
        values[tag] = *value;
      }
    }
    return values;
  }
  for (const JsonField& summary : state.optional_items("summaries")) {
    for (const JsonField& datum : summary.optional_items("data")) {
      if (datum["name"].text() != "value" || !datum.find("value")) {
        continue;
      }
      if (const std::optional<double> value = finite_number(datum["value"])) {
        values[summary["tag"].text()] = *value;
      }
    }
  }
  return values;
}

/// With their names, which were the keys of an object before version 1.0 of the file.
std::vector<std::pair<std::string, JsonField>> states_of(const JsonField& benchmark) {
  std::vector<std::pair<std::string, JsonField>> states;
  if (const auto named = benchmark.find("states"); named && named->is_object()) {
    for (const std::string& name : named->keys()) {
      states.emplace_back(name, (*named)[name]);
    }
    return states;
  }
  for (const JsonField& state : benchmark.optional_items("states")) {
    states.emplace_back(state["name"].text(), state);
  }
  return states;
}

/// Nothing for a state that uses no GPU.
std::optional<int> device_of(const JsonField& state) {
  const std::optional<JsonField> device = state.find("device");
  return device && device->number() >= 0 ? std::optional(device->count()) : std::nullopt;
}

/// The devices that were used, each with its position among them.
std::map<int, int> device_positions(const std::vector<JsonField>& benchmarks) {
  std::map<int, int> positions;
  for (const JsonField& benchmark : benchmarks) {
    for (const auto& [name, state] : states_of(benchmark)) {
      if (const std::optional<int> device = device_of(state)) {
        positions.emplace(*device, 0);
      }
    }
  }
  for (int next = 0; auto& [device, position] : positions) {
    position = next++;
  }
  return positions;
}

/// A state's name, with its device's position in place of the index, which says only which of a
/// machine's GPUs was free.
std::string state_name(std::string name, const JsonField& state,
                       const std::map<int, int>& positions) {
  if (const std::optional<int> device = device_of(state)) {
    const std::string first = name.substr(0, name.find(' '));
    if (first == fmt::format("Device={}", *device)) {
      name.replace(0, first.size(), fmt::format("Device={}", positions.at(*device)));
    }
  }
  return name;
}

BenchmarkResult result_of(std::string name, const JsonField& state) {
  BenchmarkResult result{.name = std::move(name), .statistic = BenchmarkResult::Statistic::mean};
  if (state.find("is_skipped") && state["is_skipped"].flag()) {
    result.message = state.find("skip_reason") ? state["skip_reason"].text() : "";
    // This is how NVBench records a benchmark that threw.
    const bool threw = result.message.starts_with("Unexpected error");
    result.state = threw ? BenchmarkResult::State::failed : BenchmarkResult::State::skipped;
    return result;
  }
  const auto summaries = summaries_of(state);
  for (const KnownTag& known : k_known_tags) {
    if (const auto summary = summaries.find(known.tag); summary != summaries.end()) {
      result.values.emplace(known.name, summary->second * known.factor);
    }
  }
  for (const auto& [tag, value] : summaries) {
    if (!tag.starts_with("nv/")) {
      result.values.emplace(tag, value);
    } else if ((tag == "nv/cold/sample_size" || tag == "nv/cpu_only/sample_size") && value >= 0 &&
               value < 1e18) {
      result.repetitions = static_cast<std::uint64_t>(value);
    }
  }
  if (!result.values.contains("real_time") || result.values["real_time"] <= 0 ||
      result.values["real_time"] > 1e18) {
    return {result.name, BenchmarkResult::State::failed, "it has no cold time", result.statistic};
  }
  return result;
}

void fill_from_nvbench(const JsonField& root, Trace& trace) {
  const std::vector<JsonField> benchmarks = root.optional_items("benchmarks");
  const std::map<int, int> used = device_positions(benchmarks);
  for (const JsonField& benchmark : benchmarks) {
    for (const auto& [name, state] : states_of(benchmark)) {
      trace.benchmarks.push_back(
          result_of(benchmark["name"].text() + "/" + state_name(name, state, used), state));
    }
  }
  for (const JsonField& device : root.optional_items("devices")) {
    if (const int id = device["id"].count(); used.contains(id)) {
      trace.devices.push_back({static_cast<DeviceId>(id), device["name"].text()});
    }
  }
}

}  // namespace

Importer nvbench_importer() {
  return {.name = "nvbench",
          .summary = "NVBench JSON",
          .recognises =
              [](const Candidate& file) {
                return has_json_key(file.head, "nvbench") ||
                       (has_json_key(file.head, "benchmarks") && has_json_key(file.head, "states"));
              },
          .read =
              [](const Path& path) {
                return read_benchmark_json(path, {"NVBench", "--json FILE", fill_from_nvbench});
              }};
}

}  // namespace perfgate
