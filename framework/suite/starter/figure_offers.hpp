#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace perfgate {

/// A rate or a latency that a program printed.
struct FigureOffer {
  /// A bare TOML key that is no metric's name.
  std::string name;
  /// One of these is set, as in a Budget.
  std::string json_key;
  std::string regex;
  bool is_rate = false;
  /// As it was last printed.
  std::string value;
  bool is_repeated = false;
};

/// The few that stand last in `output`, the rates first. Times of set-up and progress bars are
/// none.
std::vector<FigureOffer> figures_printed_in(std::string_view output);

}  // namespace perfgate
