#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"

namespace perfgate::diagnosis {
namespace {

struct Direction {
  std::string_view glob;
  std::string_view phrase;
};
constexpr auto k_directions = std::to_array<Direction>({{"h2d*", "to the device"},
                                                        {"d2h*", "to the host"},
                                                        {"d2d", "within the device"},
                                                        {"p2p", "between devices"}});

/// Beside a direction that grew by more, one that grew by less than this share did not. Scaling a
/// side to the other's steps alone moves it by as much.
constexpr double k_least_more_traffic = 0.01;

/// The copies in one direction.
struct Traffic {
  Direction direction;
  Delta bytes;
  Delta count;

  double growth() const {
    return std::max(bytes.rise() / std::max(bytes.before, 1.0),
                    count.rise() / std::max(count.before, 1.0));
  }
};

std::vector<Traffic> grown_traffic(const Evidence& evidence) {
  std::vector<Traffic> all;
  all.reserve(k_directions.size());
  for (const Direction& direction : k_directions) {
    all.push_back({direction, evidence.sum({subjects::k_copy, {direction.glob}, k_bytes}),
                   evidence.sum({subjects::k_copy, {direction.glob}, k_count})});
  }
  const bool any_is_clear =
      std::ranges::max(all, {}, &Traffic::growth).growth() > k_least_more_traffic;
  std::erase_if(all, [&](const Traffic& traffic) {
    return traffic.growth() <= (any_is_clear ? k_least_more_traffic : 0);
  });
  return all;
}

std::string advice_for(std::span<const Traffic> grown) {
  const auto added = [&](std::string_view glob) {
    const auto traffic =
        std::ranges::find(grown, glob, [](const Traffic& one) { return one.direction.glob; });
    return traffic != grown.end() ? traffic->bytes.rise() : 0;
  };
  const double up = added("h2d*");
  const double down = added("d2h*");
  if (up > 0 && down > 0) {
    return "Data goes to the host and comes back: do that step on the GPU.";
  }
  if (added("d2d") > std::max(up, down)) {
    return "Update the data in place: look for a clone or copy of a tensor, or in JAX, for an "
           "argument that is not donated.";
  }
  return "Keep the data where it is used, and copy what does not change once, outside the loop.";
}

std::string describe(const Traffic& traffic) {
  const auto& [direction, bytes, count] = traffic;
  return fmt::format("{} went from {} ({}) to {} ({})", direction.phrase, count_text(count.before),
                     size_text(bytes.before), count_text(count.after), size_text(bytes.after));
}

std::optional<Cause> find_extra_copy(const Evidence& evidence) {
  const std::vector<Traffic> grown = grown_traffic(evidence);
  if (grown.empty()) {
    return std::nullopt;
  }
  std::vector<std::string> clauses(grown.size());
  std::ranges::transform(grown, clauses.begin(), describe);
  const Delta bytes = evidence.metric("memcpy_bytes");
  const double copies = evidence.metric("memcpy_count").rise();
  // Each new copy may block the host, which then has to catch up.
  constexpr double cost_of_blocking = 100e3;
  const double copying = evidence.metric("memcpy_time").rise() +
                         evidence.sum(idle_while({IdleCause::pageable_copy})).rise();
  Cause cause{
      .headline = "More data is copied.",
      .evidence = {fmt::format(
          "Copies {}{}.", fmt::join(clauses, ", and those "),
          mostly_in(
              evidence.where({subjects::k_copy, {"*"}, bytes.rise() > 0 ? k_bytes : k_count})))},
      .next_step = advice_for(grown),
      .as_symptom =
          copies > 0 ? count_text(copies) + " more copies" : "more copying in some direction",
      .time = copying + std::min(evidence.added_host_idle(), copying + cost_of_blocking * copies),
      .sets_off = {"lost_overlap", "host_slowdown"},
      .ranking = Ranking{Ranking::By::copies}};

  const double syncs = evidence.metric("sync_count").rise();
  if (bytes.rise() > k_size_of_value * syncs && syncs <= 2 * copies) {
    cause.sets_off.emplace_back("added_sync");
  }
  if (evidence.current().all(subjects::k_loader).empty()) {
    cause.sets_off.emplace_back("data_loading_stall");
  }
  return cause;
}

}  // namespace

Rule extra_copy() {
  return {.name = "extra_copy",
          .summary = "More is copied",
          .details =
              "More copies or bytes go in some direction. If they go both ways, a part of the step "
              "has moved to the host.",
          .metrics = {"memcpy_bytes", "memcpy_count", "memcpy_time", "h2d_bytes", "d2h_bytes",
                      "d2d_bytes", "p2p_bytes", "pageable_bytes"},
          .find = find_extra_copy};
}

}  // namespace perfgate::diagnosis
