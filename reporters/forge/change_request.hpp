#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reporters/forge/api.hpp"

namespace perfgate::forge {

/// A pull or merge request, as it is now.
struct ChangeRequest {
  std::string target_branch;
  /// Its last commit.
  std::string head;
  /// Where `head` leaves the target branch; empty if the forge does not say.
  std::string fork_point;
  std::vector<std::string> labels;
};

/// The number of the target's request; nothing if none is open. Both throw a PostingFailure.
std::optional<int> find_request(const Api& api, const Target& target);
ChangeRequest read_request(const Api& api, const Target& target, int number);

}  // namespace perfgate::forge
