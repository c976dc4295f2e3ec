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
namespace {

/// `text` from the first line that opens an object.
std::string_view from_first_object(std::string_view text) {
  if (trim(text).starts_with('{')) {
    return text;
  }
  // A banner may not end its last line, and then the brace does.
  const std::size_t start =
      std::min({text.find("\n{"), text.find("{\n  \""), text.find("{\r\n  \"")});
  return text.substr(std::min(text.find('{', start), text.size()));
}

Json parse_results(std::string_view whole, const BenchmarkTool& tool) {
  std::string_view text = from_first_object(whole);
  const std::string_view banner = whole.substr(0, whole.size() - text.size());
  // Indented JSON has one line that starts with a closing brace.
  if (const std::size_t end = text.find("\n}");
      end != std::string_view::npos && text.find("\"benchmarks\"", end) == std::string_view::npos &&
      text.substr(0, end).find("\n ") != std::string_view::npos) {
    text = text.substr(0, end + 2);
  }
  try {
    // Errors give the line.
    const std::string lines(std::ranges::count(banner, '\n'), '\n');
    return parse_json(lines + with_nulls_for_non_finite(text));
  } catch (const Error&) {
    if (std::optional<Json> document =
            tool.salvage != nullptr ? tool.salvage(whole) : std::nullopt) {
      return *std::move(document);
    }
    throw;
  }
}

}  // namespace

std::string text_or(const JsonField& object, const std::string& key, const std::string& otherwise) {
  const std::optional<JsonField> field = object.find(key);
  return field ? field->text() : otherwise;
}

bool has_json_key(std::string_view head, std::string_view key) {
  head = from_first_object(head);
  const std::string quoted = fmt::format("\"{}\"", key);
  for (std::size_t at = 0; (at = head.find(quoted, at)) != std::string_view::npos;) {
    at += quoted.size();
    if (trim(head.substr(at)).starts_with(':')) {
      return true;
    }
  }
  return false;
}

Trace read_benchmark_json(const Path& path, const BenchmarkTool& tool) {
  const std::string text = valid_utf8(read_whole(path));
  Trace trace;
  trace.captured = {Activity::benchmarks};
  try {
    const Json document = parse_results(text, tool);
    tool.fill(JsonField(document), trace);
  } catch (const Error& error) {
    throw Error(
        "", fmt::format("this {} file is damaged: {}", tool.name, error.cause()),
        fmt::format(
            "run the benchmarks again to their end, with results in a file of their own: {}",
            tool.flag));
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
