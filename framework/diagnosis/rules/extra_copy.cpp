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

std::string advice_for(const Evidence& evidence) {
  const double up = evidence.metric("h2d_bytes").rise();
  const double down = evidence.metric("d2h_bytes").rise();
  if (up > 0 && down > 0) {
    return "Data goes to the host and comes back: do that step on the GPU.";
  }
  if (evidence.metric("d2d_bytes").rise() > std::max({up, down, 0.0})) {
    return "Update the data in place: look for a clone or copy of a tensor, or in JAX, for an "
           "argument that is not donated.";
  }
  return "Keep the data where it is used, and copy what does not change once, outside the loop.";
}

std::optional<Cause> find_extra_copy(const Evidence& evidence) {
  std::vector<std::string> grown;
  for (const auto& [glob, phrase] : k_directions) {
    const Delta bytes = evidence.sum({subjects::k_copy, {glob}, k_bytes});
    const Delta count = evidence.sum({subjects::k_copy, {glob}, k_count});
    if (bytes.rise() > 0 || count.rise() > 0) {
      grown.push_back(fmt::format("{} went from {} ({}) to {} ({})", phrase,
                                  count_text(count.before), size_text(bytes.before),
                                  count_text(count.after), size_text(bytes.after)));
    }
  }
  if (grown.empty()) {
    return std::nullopt;
  }
  const Delta bytes = evidence.metric("memcpy_bytes");
  const double copies = evidence.metric("memcpy_count").rise();
  // Each new copy may block the host, which then has to catch up.
  constexpr double cost_of_blocking = 100e3;
  const double copying = evidence.metric("memcpy_time").rise() +
                         evidence.sum(idle_while({IdleCause::pageable_copy})).rise();
  Cause cause{
      .headline = "More data is copied.",
      .evidence = {fmt::format(
          "Copies {}{}.", fmt::join(grown, ", and those "),
          mostly_in(
              evidence.where({subjects::k_copy, {"*"}, bytes.rise() > 0 ? k_bytes : k_count})))},
      .next_step = advice_for(evidence),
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
