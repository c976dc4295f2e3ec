#include "framework/importers/text/benchmark_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/formats/trace_limits.hpp"
#include "framework/importers/common/input.hpp"

namespace perfgate {

bool has_json_key(std::string_view head, std::string_view key) {
  const std::string quoted = fmt::format("\"{}\"", key);
  for (std::size_t at = 0; (at = head.find(quoted, at)) != std::string_view::npos;) {
    at += quoted.size();
    if (trim(head.substr(at)).starts_with(':')) {
      return trim(head).starts_with('{');
    }
  }
  return false;
}

Trace read_benchmark_json(const Path& path, std::string_view tool,
                          const std::function<void(const JsonField&, Trace&)>& fill) {
  const std::string text = with_nulls_for_non_finite(valid_utf8(read_whole(path)));
  Trace trace;
  trace.captured = {Activity::benchmarks};
  try {
    const Json document = parse_json(text);
    fill(JsonField(document), trace);
  } catch (const Error& error) {
    throw Error("", fmt::format("this {} file is damaged: {}", tool, error.cause()),
                "run the benchmarks again to their end, with results in a file of their own");
  }
  std::map<std::string, int> times_seen;
  for (BenchmarkResult& result : trace.benchmarks) {
    if (const int seen = ++times_seen[result.name]; seen > 1) {
      result.name += fmt::format(" #{}", seen);
    }
    // Like an infinity, such a counter is one that the benchmark never set.
    std::erase_if(result.values,
                  [](const auto& value) { return std::abs(value.second) > k_largest_figure; });
  }
  finish(trace);
  return trace;
}

}  // namespace perfgate
