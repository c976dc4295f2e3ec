#include "framework/model/seat.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"

namespace perfgate {

std::string to_string(const Seat& seat) {
  if (!seat.rank) {
    return fmt::format("device {}", seat.device);
  }
  return seat.device == 0 ? fmt::format("rank {}", *seat.rank)
                          : fmt::format("rank {}, device {}", *seat.rank, seat.device);
}

std::string ranks_text(std::span<const int> ranks) {
  constexpr int most_stretches = 6;
  std::string text = ranks.size() == 1 ? "rank " : "ranks ";
  std::size_t next = 0;
  for (int stretch = 0; next < ranks.size() && stretch < most_stretches; ++stretch) {
    const std::size_t first = next++;
    while (next < ranks.size() && ranks[next] - 1 == ranks[next - 1]) {
      ++next;
    }
    text += fmt::format("{}{}", stretch > 0 ? ", " : "", ranks[first]);
    text += next - first > 1 ? fmt::format("-{}", ranks[next - 1]) : "";
  }
  return next < ranks.size() ? fmt::format("{} and {} more", text, ranks.size() - next) : text;
}

Subject subject_of(const Seat& seat) {
  return {subjects::k_rank,
          fmt::format("{}/{}", seat.rank ? std::to_string(*seat.rank) : "", seat.device)};
}

Seat seat_of(const Subject& subject) {
  const std::string_view name = subject.name;
  const std::size_t slash = name.find('/');
  return {parse_digits<int>(name.substr(0, slash)),
          parse_digits<int>(name.substr(slash + 1)).value_or(0)};
}

}  // namespace perfgate
