#include "framework/formats/rank_json.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <iterator>
#include <utility>

#include "framework/formats/json_fields.hpp"

namespace perfgate {
namespace {

/// For each its kind, the time since the one before it ended, and its length. As one string they
/// take a fraction of the time and memory that a list of JSON numbers does.
std::string pack_collectives(const std::vector<Collective>& collectives) {
  std::string text;
  Nanos last{};
  for (const auto& [kind, time] : collectives) {
    fmt::format_to(std::back_inserter(text), "{} {} {} ", kind,
                   (time.end - std::exchange(last, time.end)).count(), time.duration().count());
  }
  return text;
}

std::vector<Collective> unpack_collectives(const JsonField& field, std::size_t kinds) {
  const auto require = [&](bool holds) {
    if (!holds) {
      field.reject("a rank's collectives");
    }
  };
  const std::string text = field.text();
  const char* const stop = text.data() + text.size();
  std::vector<Collective> collectives;
  Nanos end{};
  for (const char* at = text.data(); at != stop;) {
    std::array<Nanos::rep, 3> numbers{};
    for (Nanos::rep& number : numbers) {
      const auto [next, error] = std::from_chars(at, stop, number);
      require(error == std::errc() && next != stop && is_possible(Nanos(number)));
      at = next + 1;
    }
    const auto [kind, gap, length] = numbers;
    end += Nanos(gap);
    require(kind >= 0 && std::cmp_less(kind, kinds) && (gap >= 0 || collectives.empty()) &&
            length >= 0 && is_possible(end) &&
            collectives.size() < RankSummary::k_most_collectives);
    collectives.push_back({static_cast<std::uint32_t>(kind), {end - Nanos(length), end}});
  }
  return collectives;
}

}  // namespace

void describe(auto& field, Stored<CollectiveKind> auto& kind) {
  field("name", kind.name);
  field("count", kind.count);
  field("time_ns", kind.time);
}

void describe(auto& field, Stored<Doing> auto& doing) {
  field("activity", doing.activity);
  field("detail", doing.detail);
  field("time_ns", doing.time);
}

void describe(auto& field, Stored<RankSummary> auto& rank) {
  field("rank", rank.seat.rank);
  field("device", rank.seat.device);
  field("host", rank.host);
  field("kinds", rank.kinds);
  field("doings", rank.doings);
}

Json json_of(const RankSummary& rank) {
  FieldWriter fields;
  describe(fields, rank);
  fields.object["figures"] = rank.figures;
  fields.object["collectives"] = pack_collectives(rank.collectives);
  return std::move(fields.object);
}

void read_into(const JsonField& field, RankSummary& rank) {
  const FieldReader fields{field};
  describe(fields, rank);
  rank.figures = field["figures"].named_numbers();
  rank.collectives = unpack_collectives(field["collectives"], rank.kinds.size());
}

}  // namespace perfgate
