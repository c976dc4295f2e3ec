#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/diagnosis/evidence.hpp"
#include "framework/model/site.hpp"
#include "framework/sampling/pauses.hpp"
#include "framework/trace/hook_notes.hpp"

namespace perfgate::diagnosis {

/// One of `pauses` on both sides.
struct Pause {
  Delta time;
  Delta count;
  /// The commonest of the current side.
  Incident incident;
};

/// Nothing unless both sides watched for it, and it takes clearly longer now.
std::optional<Pause> longer_pause(const Evidence& evidence, const char* name);

/// "from 0 ns to 1.20 s, and their number from 0 to 6".
std::string growth_of(const Pause& pause);

/// The line of `incident` with that summary; none if it has no line.
std::vector<Site> line_of(const Incident& incident, const std::string& summary);

}  // namespace perfgate::diagnosis
