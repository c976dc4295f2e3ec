#include "framework/formats/migrations/measurement_1.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "framework/formats/series_json.hpp"
#include "framework/model/seat.hpp"
#include "framework/model/shape_text.hpp"

namespace perfgate {
namespace {

template <std::size_t Size>
std::array<std::uint32_t, Size> read_counts(const JsonField& field) {
  const std::vector<JsonField> items = field.items();
  if (items.size() != Size) {
    field.reject(fmt::format("a list of {} counts", Size));
  }
  std::array<std::uint32_t, Size> counts{};
  std::ranges::transform(items, counts.begin(), &JsonField::count);
  return counts;
}

LaunchShape read_shape(const JsonField& kernel) {
  const auto grid = read_counts<3>(kernel["grid"]);
  const auto block = read_counts<3>(kernel["block"]);
  const auto [static_shared, dynamic_shared] = read_counts<2>(kernel["shared_bytes"]);
  return {{grid[0], grid[1], grid[2]},
          {block[0], block[1], block[2]},
          static_cast<std::uint32_t>(kernel["registers"].count()),
          static_shared,
          dynamic_shared};
}

void read_scopes(std::vector<Record>& records, const JsonField& list, const Measurement& owner) {
  std::map<Scope, Record> scopes;
  for (const JsonField& series : list.items()) {
    const std::optional<Scope> scope = parse_scope(series["scope"].text());
    if (!scope) {
      series["scope"].reject("a scope");
    }
    Record& record = scopes.try_emplace(*scope, Record{subject_of(*scope)}).first->second;
    if (record.figures.contains(series["metric"].text())) {
      list.reject("a list with one entry for each metric and scope");
    }
    read_series(series, series["metric"].text(), record, owner);
  }
  for (auto& [scope, record] : scopes) {
    records.push_back(std::move(record));
  }
}

}  // namespace

std::vector<Record> read_records_of_schema_1(const JsonField& field,
                                             const Measurement& measurement) {
  std::vector<Record> records;
  read_scopes(records, field["series"], measurement);
  const auto add = [&](Record record, const JsonField& figures) {
    for (const std::string& quantity : figures.keys()) {
      const bool is_of_events = quantity == k_time || quantity == k_count || quantity == k_bytes;
      if (is_of_events || record.subject.kind == subjects::k_rank) {
        read_series(figures[quantity], quantity, record, measurement);
      }
    }
    records.push_back(std::move(record));
  };
  for (const JsonField& kernel : field["kernels"].items()) {
    add({.subject = {subjects::k_kernel, kernel["name"].text()},
         .facts = {{k_shape, to_string(read_shape(kernel))}}},
        kernel);
    if (const auto counters = kernel.find("counters")) {
      for (const auto& [name, value] : counters->named_numbers()) {
        records.back().figures[name] = {.samples = {value}, .from_counter_runs = true};
      }
    }
  }
  for (const JsonField& tally : field["tallies"].items()) {
    add({{tally["kind"].text(), tally["what"].text(), tally["range"].text()}}, tally);
  }
  for (const JsonField& rank : field.optional_items("ranks")) {
    const std::optional<JsonField> number = rank.find("rank");
    const Seat seat{number ? std::optional(number->count()) : std::nullopt, rank["device"].count()};
    add({subject_of(seat)}, rank["samples"]);
  }
  if (const auto loader = field.find("loader")) {
    Record& record = records.emplace_back(
        Record{.subject = {subjects::k_loader}, .facts = (*loader)["settings"].named_texts()});
    record.facts["site"] = (*loader)["site"].text();
    if (const auto busy = loader->find("workers_busy")) {
      record.figures["workers_busy"].samples = {busy->number()};
    }
  }
  return records;
}

}  // namespace perfgate
