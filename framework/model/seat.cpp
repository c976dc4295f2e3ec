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
