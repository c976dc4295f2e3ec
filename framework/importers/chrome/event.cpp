#include "framework/importers/chrome/event.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>

#include "framework/importers/chrome/invalid_json.hpp"
#include "framework/importers/chrome/merged_ranks.hpp"
#include "framework/importers/common/decimal.hpp"

namespace perfgate::chrome {
namespace {

template <typename Value>
using Spelling = std::pair<std::string_view, Value>;

template <typename Value, std::size_t Size>
Value look_up(const std::array<Spelling<Value>, Size>& table, std::string_view key) {
  const auto found = std::ranges::find(table, key, &Spelling<Value>::first);
  return found == table.end() ? Value{} : found->second;
}

constexpr auto k_categories = std::to_array<Spelling<Category>>({
    {"cpu_op", Category::host_work},
    {"Operator", Category::host_work},
    {"python_function", Category::host_work},
    {"ac2g", Category::unused},
    {"async", Category::unused},
    {"kernel", Category::kernel},
    {"Kernel", Category::kernel},
    {"cuda_runtime", Category::call},
    {"cuda_driver", Category::call},
    {"Runtime", Category::call},
    {"gpu_memcpy", Category::copy},
    {"Memcpy", Category::copy},
    {"gpu_memset", Category::memset},
    {"Memset", Category::memset},
    {"user_annotation", Category::annotation},
    {"gpu_user_annotation", Category::unused},
    {"Trace", Category::unused},
    {"gpu_graph", Category::graph_run},
    {"os_runtime", Category::os_call},
    {"device_sample", Category::device_sample},
});

constexpr auto k_arguments = std::to_array<Spelling<Fields::Number Fields::*>>({
    {"correlation", &Fields::correlation},
    {"device", &Fields::device},
    {"stream", &Fields::stream},
    {"original_stream", &Fields::original_stream},
    {"copy count", &Fields::copy_count},
    {"bytes", &Fields::bytes},
    {"graph id", &Fields::graph},
    {"graph node id", &Fields::graph_node},
    {"registers per thread", &Fields::registers},
    {"shared memory", &Fields::shared},
    {"dynamic shared memory", &Fields::dynamic_shared},
    {"Device Type", &Fields::device_type},
    {"Device Id", &Fields::memory_device},
    {"Total Reserved", &Fields::reserved},
    {"process", &Fields::process},
    {"thread", &Fields::thread},
});

// CUPTI's names, each at its code.
constexpr auto k_copy_kinds = std::to_array<std::string_view>(
    {"unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA", "AtoD", "DtoA", "DtoD", "HtoH", "PtoP"});
constexpr auto k_memory_kinds =
    std::to_array<std::string_view>({"unknown", "pageable", "pinned", "device", "array", "managed",
                                     "device_static", "managed_static"});

/// Cuspy writes the code where it has no name for it.
Fields::Number read_code(JsonReader& json, std::span<const std::string_view> names) {
  const std::string_view text = json.text();
  const auto name = std::ranges::find(names, text);
  return name == names.end() ? parse_decimal(text) : name - names.begin();
}

/// The annotations that PyTorch makes itself, which older versions file under operators.
bool is_builtin_annotation(std::string_view name) {
  constexpr auto prefixes = std::to_array<std::string_view>(
      {"ProfilerStep#", "enumerate(DataLoader)#", "enumerate(DataPipe)#", "Optimizer.",
       "DistributedDataParallel.", "DataParallel.", "nccl:", "gloo:"});
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); }) &&
         name.find("::") == std::string_view::npos;
}

/// The oldest files have one category for operators and all annotations. An operator there has a
/// namespace, or is a node of autograd such as "AddBackward0".
bool is_like_an_operator(std::string_view name) {
  return name.find("::") != std::string_view::npos ||
         name.substr(0, name.find_last_not_of("0123456789") + 1).ends_with("Backward");
}

void single_out_annotation(Event& event, bool oldest) {
  if (event.category == Category::host_work && !event.name.empty() &&
      (oldest ? !is_like_an_operator(event.name) : is_builtin_annotation(event.name))) {
    event.category = Category::annotation;
  }
}

/// From 7, "7", "stream 7" or "thread 7 (python)".
Fields::Number parse_id(std::string_view text) {
  if (const auto number = parse_decimal(text)) {
    return number;
  }
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  return parse_decimal(text.substr(0, text.find_first_not_of("0123456789")));
}

Dim3 read_dimensions(JsonReader& json) {
  std::array<std::uint32_t, 3> sizes{};
  std::size_t axis = 0;
  json.elements([&] {
    const auto size = static_cast<std::uint32_t>(parse_decimal(json.text()).value_or(0));
    if (axis < sizes.size()) {
      sizes.at(axis++) = size;
    }
  });
  return {sizes[0], sizes[1], sizes[2]};
}

/// Our exports show a kernel demangled, and keep its recorded name in `recorded_name`.
void read_arguments(JsonReader& json, Event& event, std::string& recorded_name) {
  Fields& fields = event.fields;
  json.members([&](std::string_view key) {
    if (const auto number = look_up(k_arguments, key)) {
      fields.*number = parse_decimal(json.text());
    } else if (key == "grid") {
      fields.grid = read_dimensions(json);
    } else if (key == "block") {
      fields.block = read_dimensions(json);
    } else if (key == "copy kind") {
      fields.copy_kind = read_code(json, k_copy_kinds);
    } else if (key == "src kind") {
      fields.source_kind = read_code(json, k_memory_kinds);
    } else if (key == "dst kind") {
      fields.destination_kind = read_code(json, k_memory_kinds);
    } else if (key == "domain") {
      event.domain = json.text();
    } else if (key == "Process Group Name" || key == "Process Group Ranks") {
      event.process_group += json.text();
    } else if (key == "mangled name") {
      recorded_name = json.text();
    } else if (const auto reading = look_up(k_device_readings, key)) {
      fields.sample.*reading = parse_decimal(json.text());
    } else {
      json.skip();
    }
  });
}

void read_number(JsonReader& json, std::string_view key, Event& event) {
  Fields& fields = event.fields;
  constexpr int microseconds = 3;
  if (key == "ts") {
    fields.start = parse_decimal(json.text(), microseconds);
  } else if (key == "dur") {
    fields.duration = parse_decimal(json.text(), microseconds);
  } else if (key == "pid") {
    const auto [label, pid] = split_rank_label(json.text());
    event.rank_label = label;
    fields.pid = parse_id(pid);
  } else if (key == "tid") {
    fields.tid = parse_id(json.text());
  } else if (key == "id") {
    fields.id = parse_id(json.text());
  } else {
    json.skip();
  }
}

bool is_of_no_use(const Event& event) {
  return event.category == Category::unused || event.phase == 'M' ||
         (event.category == Category::host_work && !event.name.empty());
}

void read_valid_event(JsonReader& json, Event& event) {
  if (!json.enter_object()) {
    json.skip();
    json.fail("an event is not a JSON object");
  }
  event.category = Category::unknown;
  event.phase = 0;
  event.name.clear();
  event.domain.clear();
  event.process_group.clear();
  event.rank_label.clear();
  event.only_kineto = false;
  event.fields = {};
  std::string recorded_name;
  bool oldest = false;
  while (const auto key = json.next_key()) {
    if (*key == "cat") {
      const std::string_view category = json.text();
      event.category = look_up(k_categories, category);
      // Those of one word, such as "Kernel" and "Runtime", are anybody's.
      event.only_kineto =
          event.category != Category::unknown && category.find('_') != std::string_view::npos;
      oldest = category == "Operator";
      single_out_annotation(event, oldest);
    } else if (*key == "name") {
      event.name = json.text();
      single_out_annotation(event, oldest);
    } else if (*key == "ph") {
      const std::string_view phase = json.text();
      event.phase = phase.size() == 1 ? phase.front() : '\0';
    } else if (is_of_no_use(event)) {
      json.skip();
    } else if (*key == "args") {
      read_arguments(json, event, recorded_name);
    } else {
      read_number(json, *key, event);
    }
  }
  if (!recorded_name.empty()) {
    event.name = std::move(recorded_name);
  }
}

std::optional<std::size_t> salvage_event(const Path& path, std::string_view text, Event& event) {
  const std::optional<MendedEvent> mended = mend_event(text);
  if (!mended) {
    return std::nullopt;
  }
  try {
    JsonReader json(path, mended->json);
    read_valid_event(json, event);
    json.expect_end();
  } catch (const Error&) {
    // The first fault has the place in the file.
    return std::nullopt;
  }
  return mended->length;
}

}  // namespace

void read_event(JsonReader& json, Event& event) {
  json.read_or_salvage(
      [&] { read_valid_event(json, event); },
      [&](std::string_view text) { return salvage_event(json.path(), text, event); });
}

bool is_used_argument(std::string_view key) {
  return look_up(k_arguments, key) != nullptr || key == "grid" || key == "block";
}

}  // namespace perfgate::chrome
