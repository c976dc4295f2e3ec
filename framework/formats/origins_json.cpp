#include "framework/formats/origins_json.hpp"

#include <algorithm>

#include "framework/formats/json_fields.hpp"
#include "framework/model/interned.hpp"

namespace perfgate {
namespace {

// The rows, in which every name is an index into the list "names":
//   lines    [file, line, function], and for the user's own, its text
//   stacks   [how many lines it shares with the stack before, [its other lines], operator, costs]
//   modules  [path as a text, costs]
// Costs are a name and an amount in turns.

using StoredNames = Interned<std::string, std::string_view>;

/// Each stack repeats the lines that it shares, so a short file could otherwise fill the memory.
constexpr std::size_t k_most_stored_frames = 1000;
constexpr std::size_t k_most_name_bytes = 4096;

Json cost_row(const Costs& costs, StoredNames& names) {
  Json row = Json::array();
  for (const auto& [name, amount] : costs) {
    row.push_back(names.intern(name));
    row.push_back(json_number(amount));
  }
  return row;
}

class OriginsReader {
 public:
  explicit OriginsReader(const JsonField& field) {
    read_into(field["names"], names_);
    if (std::ranges::any_of(names_,
                            [](const auto& name) { return name.size() > k_most_name_bytes; })) {
      field["names"].reject("a list of short names");
    }
  }

  SourceLine line(const JsonField& row) const {
    const std::vector<JsonField> cells = cells_of(row, 3);
    return {.file = name(cells[0]),
            .line = cells[1].count(),
            .function = name(cells[2]),
            .text = cells.size() > 3 ? cells[3].text() : "",
            .in_library = cells.size() == 3};
  }

  /// `origins` has its lines, and the stacks before this one.
  Stack stack(const JsonField& row, const Origins& origins) const {
    const std::vector<JsonField> cells = cells_of(row, 4);
    Stack stack{.operator_name = name(cells[2]), .costs = costs(cells[3])};
    if (!origins.stacks.empty()) {
      stack.lines = origins.stacks.back().lines;
    }
    stack.lines.resize(index(cells[0], std::min(stack.lines.size(), k_most_stored_frames) + 1));
    for (const JsonField& id : cells[1].items()) {
      stack.lines.push_back(index(id, origins.lines.size()));
    }
    return stack;
  }

  std::pair<std::string, Costs> module(const JsonField& row) const {
    const std::vector<JsonField> cells = cells_of(row, 2);
    return {cells[0].text(), costs(cells[1])};
  }

 private:
  static std::vector<JsonField> cells_of(const JsonField& row, std::size_t least) {
    std::vector<JsonField> cells = row.items();
    if (cells.size() < least) {
      row.reject("a whole row");
    }
    return cells;
  }

  static std::uint32_t index(const JsonField& field, std::size_t size) {
    if (static_cast<std::size_t>(field.count()) >= size) {
      field.reject("an index that is in its list");
    }
    return field.count();
  }

  const std::string& name(const JsonField& field) const {
    return names_[index(field, names_.size())];
  }

  Costs costs(const JsonField& row) const {
    const std::vector<double> numbers = row.numbers();
    if (numbers.size() % 2 != 0 || std::ranges::any_of(numbers, [](double n) { return n < 0; })) {
      row.reject("a list of names and amounts");
    }
    const std::vector<JsonField> cells = row.items();
    Costs all;
    for (std::size_t i = 0; i < cells.size(); i += 2) {
      all[name(cells[i])] = numbers[i + 1];
    }
    return all;
  }

  std::vector<std::string> names_;
};

}  // namespace

Json to_json(const Origins& origins) {
  StoredNames names;
  Json lines = Json::array();
  for (const SourceLine& line : origins.lines) {
    Json& row = lines.emplace_back(
        Json::array({names.intern(line.file), line.line, names.intern(line.function)}));
    if (!line.in_library) {
      row.push_back(line.text);
    }
  }
  Json stacks = Json::array();
  std::span<const std::uint32_t> before;
  for (const Stack& stack : origins.stacks) {
    const auto own = std::ranges::mismatch(stack.lines, before).in1;
    stacks.push_back(
        Json::array({own - stack.lines.begin(), std::vector(own, stack.lines.end()),
                     names.intern(stack.operator_name), cost_row(stack.costs, names)}));
    before = stack.lines;
  }
  Json modules = Json::array();
  for (const auto& [path, costs] : origins.modules) {
    modules.push_back(Json::array({path, cost_row(costs, names)}));
  }
  Json listed = Json::array();
  for (std::uint32_t id = 0; id < names.size(); ++id) {
    listed.push_back(names[id]);
  }
  const Json run{{"wall_ns", json_number(origins.wall_time)},
                 {"steps", json_number(origins.steps)},
                 {"sample_period_ns", json_number(origins.sample_period)}};
  return {{"run", run},
          {"digests", origins.digests},
          {"names", std::move(listed)},
          {"lines", std::move(lines)},
          {"stacks", std::move(stacks)},
          {"modules", std::move(modules)}};
}

Origins read_origins(const JsonField& field) {
  const OriginsReader reader(field);
  Origins origins{.digests = field["digests"].named_texts()};
  const FieldReader run{field["run"]};
  run("wall_ns", origins.wall_time);
  run("steps", origins.steps);
  run("sample_period_ns", origins.sample_period);
  for (const JsonField& row : field["lines"].items()) {
    origins.lines.push_back(reader.line(row));
  }
  for (const JsonField& row : field["stacks"].items()) {
    origins.stacks.push_back(reader.stack(row, origins));
  }
  for (const JsonField& row : field["modules"].items()) {
    origins.modules.insert(reader.module(row));
  }
  return origins;
}

}  // namespace perfgate
