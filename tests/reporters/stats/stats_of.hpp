#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <utility>
#include <vector>

#include "reporters/stats/stats.hpp"

namespace perfgate::test {

/// What `request` prints as JSON.
inline nlohmann::json stats_json(const Trace& trace, StatsRequest request = {}) {
  request.format = StatsFormat::json;
  return nlohmann::json::parse(render_stats(trace, request));
}

/// One report's part of that.
inline nlohmann::json report_of(const Trace& trace, const std::string& report,
                                StatsRequest request = {}) {
  request.reports = {report};
  return stats_json(trace, std::move(request)).at(report);
}

/// The values of `keys` in each of `rows`: "a 1; b -", where "-" is an absent key.
inline std::string columns_of(const nlohmann::json& rows, const std::vector<std::string>& keys) {
  std::string text;
  for (const nlohmann::json& row : rows) {
    const char* separator = text.empty() ? "" : "; ";
    for (const std::string& key : keys) {
      const nlohmann::json value = row.value(key, nlohmann::json("-"));
      text += std::exchange(separator, " ");
      text += value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
  return text;
}

}  // namespace perfgate::test
