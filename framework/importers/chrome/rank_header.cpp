#include "framework/importers/chrome/rank_header.hpp"

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/chrome/header.hpp"
#include "framework/importers/common/json_reader.hpp"

namespace perfgate::chrome {
namespace {

/// Several times the largest job that anyone runs.
constexpr int k_most_ranks = 1 << 20;

std::optional<RankHeader> find_rank_header(JsonReader& json, Look look) {
  std::optional<int> rank;
  int size = 0;
  std::string host;
  const bool is_object = json.enter_object();
  while (const auto key = is_object ? json.next_key() : std::nullopt) {
    if (*key == "benchmarks" || (*key == "traceEvents" && (rank || look == Look::before_events))) {
      break;
    }
    if (*key == "host_name") {
      host = valid_utf8(json.text());
    } else if (*key == "distributedInfo") {
      json.members([&](std::string_view inner) {
        if (inner == "rank") {
          rank = parse_digits<int>(json.text());
        } else if (inner == "world_size") {
          size = parse_digits<int>(json.text()).value_or(0);
        } else {
          json.skip();
        }
      });
    } else {
      skip_unused_member(json, std::string(*key));
    }
  }
  return rank ? std::optional(RankHeader{*rank, size <= k_most_ranks ? size : 0, host})
              : std::nullopt;
}

}  // namespace

std::optional<RankHeader> read_rank_header(const Path& path, Look look) {
  if (!std::filesystem::is_regular_file(path)) {
    return std::nullopt;
  }
  try {
    JsonReader json(path);
    return find_rank_header(json, look);
  } catch (const Error&) {
    // Importing the file will say what is wrong with it.
    return std::nullopt;
  }
}

}  // namespace perfgate::chrome
