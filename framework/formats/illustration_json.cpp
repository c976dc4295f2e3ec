#include "framework/formats/illustration_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>

#include "framework/base/text.hpp"
#include "framework/formats/json_fields.hpp"

namespace perfgate {
namespace {

/// An outline's length has fewer ticks than this.
constexpr Nanos::rep k_most_ticks = 100'000;
/// No sum or difference of two such times overflows.
constexpr double k_latest_time = 1e18;

Json step_times_json(const StepTimes& times) {
  Json json{{"steps", times.steps}, {"stride", times.stride}, {"median_ns", json_of(times.median)}};
  if (times.stride > 1) {
    json["longest_ns"] = json_of(times.longest);
  }
  return json;
}

StepTimes read_step_times(const JsonField& field) {
  StepTimes times{static_cast<std::size_t>(field["steps"].count()),
                  static_cast<std::size_t>(field["stride"].count())};
  const auto read = [&](const JsonField& list) {
    std::vector<double> points = list.numbers();
    if (points.empty() || times.stride == 0 ||
        points.size() != (times.steps + times.stride - 1) / times.stride ||
        std::ranges::min(points) < 0) {
      list.reject("a duration for each stride of the steps");
    }
    return points;
  };
  times.median = read(field["median_ns"]);
  times.longest = times.stride > 1 ? read(field["longest_ns"]) : times.median;
  return times;
}

/// Five numbers a bar: the ticks before it and in it, its name, its kind and its events.
std::string bars_text(const Excerpt::Lane& lane, Nanos tick) {
  std::string text;
  Nanos::rep last = 0;
  for (const Excerpt::Bar& bar : lane.bars) {
    const Nanos::rep start = bar.time.start / tick;
    const Nanos::rep end = bar.time.end / tick;
    fmt::format_to(std::back_inserter(text), "{}{} {} {} {} {}", text.empty() ? "" : " ",
                   start - last, end - start, bar.name, static_cast<int>(bar.kind), bar.events);
    last = end;
  }
  return text;
}

std::vector<double> whole_numbers(const JsonField& field) {
  const std::string text = field.text();
  std::vector<double> numbers;
  for (const std::string_view word : split(text, ' ')) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc() || end != word.end()) {
      field.reject("whole numbers with spaces between them");
    }
    numbers.push_back(static_cast<double>(number));
  }
  return numbers;
}

std::vector<Excerpt::Bar> read_bars(const JsonField& field, Nanos tick, std::size_t names) {
  const auto within = [&](double number, double least, double beyond) {
    if (number < least || number >= beyond) {
      field.reject("bars in order, each with a name and a kind");
    }
    return static_cast<std::int64_t>(number);
  };
  const auto time_at = [&](double ticks, double least) {
    return Nanos(within(ticks * static_cast<double>(tick.count()),
                        least * static_cast<double>(tick.count()), k_latest_time));
  };
  const std::vector<double> numbers = whole_numbers(field);
  if (numbers.size() % 5 != 0) {
    field.reject("five numbers for each bar");
  }
  std::vector<Excerpt::Bar> bars;
  double last = 0;
  for (auto bar = numbers.begin(); bar != numbers.end(); bar += 5) {
    // Only a lane's first bar can start before the excerpt.
    const double earliest =
        bars.empty() ? -k_latest_time / static_cast<double>(tick.count()) : last;
    const double start = last + bar[0];
    last = start + bar[1];
    bars.push_back(
        {{time_at(start, earliest), time_at(last, start)},
         static_cast<std::uint32_t>(within(bar[2], 0, static_cast<double>(names))),
         static_cast<std::uint32_t>(within(bar[4], 1, std::numeric_limits<std::uint32_t>::max())),
         static_cast<Excerpt::Kind>(
             within(bar[3], 0, static_cast<double>(k_excerpt_kind_phrases.all.size())))});
  }
  return bars;
}

Json outline_json(const Excerpt& outline) {
  Nanos tick{1};
  while (outline.length / tick >= k_most_ticks) {
    tick *= 10;
  }
  Json lanes = Json::array();
  for (const Excerpt::Lane& lane : outline.lanes) {
    lanes.push_back({{"title", lane.title}, {"bars", bars_text(lane, tick)}});
  }
  return {{"step", outline.step},
          {"steps", outline.steps},
          {"events", outline.events},
          {"left_out", outline.left_out},
          {"length_ns", outline.length.count()},
          {"grain_ns", outline.grain.count()},
          {"tick_ns", tick.count()},
          {"names", outline.names},
          {"lanes", std::move(lanes)}};
}

Excerpt read_outline(const JsonField& field) {
  const auto count = [&](const char* key) { return static_cast<std::size_t>(field[key].count()); };
  Excerpt outline{.step = count("step"),
                  .steps = count("steps"),
                  .events = count("events"),
                  .left_out = count("left_out")};
  Nanos tick{};
  const FieldReader read{field};
  read("length_ns", outline.length);
  read("grain_ns", outline.grain);
  read("tick_ns", tick);
  read("names", outline.names);
  if (tick == Nanos{}) {
    field["tick_ns"].reject("above zero");
  }
  for (const JsonField& lane : field["lanes"].items()) {
    outline.lanes.push_back(
        {lane["title"].text(), read_bars(lane["bars"], tick, outline.names.size())});
  }
  if (outline.lanes.empty()) {
    field["lanes"].reject("a list with a lane in it");
  }
  return outline;
}

}  // namespace

Json json_of(const Illustration& illustration) {
  Json json;
  if (illustration.step_times) {
    json["step_times"] = step_times_json(*illustration.step_times);
  }
  if (illustration.outline) {
    json["outline"] = outline_json(*illustration.outline);
  }
  return json;
}

void read_into(const JsonField& field, Illustration& illustration) {
  if (const std::optional<JsonField> times = field.find("step_times")) {
    illustration.step_times = std::make_shared<const StepTimes>(read_step_times(*times));
  }
  if (const std::optional<JsonField> outline = field.find("outline")) {
    illustration.outline = std::make_shared<const Excerpt>(read_outline(*outline));
  }
}

}  // namespace perfgate
