#pragma once

#include <optional>
#include <string>

#include "framework/system/files.hpp"

namespace perfgate::chrome {

/// What a PyTorch trace says of its place in a distributed job.
struct RankHeader {
  int rank = 0;
  /// Zero if it does not say.
  int world_size = 0;
  /// Empty if it does not say.
  std::string host;
};

/// Kineto mostly writes that before the events, but after them in a trace taken on demand.
enum class Look { before_events, everywhere };

/// Nothing for a file without a rank, or of another kind, or that cannot be read as far.
std::optional<RankHeader> read_rank_header(const Path& path, Look look);

}  // namespace perfgate::chrome
