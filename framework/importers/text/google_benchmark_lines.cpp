#include "framework/importers/text/google_benchmark_lines.hpp"

#include <string>
#include <utility>

#include "framework/base/encodings.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/text/local_numbers.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_members = 10'000;

/// Null for what is neither a string, a flag nor a finite number.
Json printed_value(std::string_view text) {
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) {
    return without_json_escapes(text.substr(1, text.size() - 2));
  }
  if (text == "true" || text == "false") {
    return text == "true";
  }
  // Fractions have an exponent, so a mark before three last digits separates thousands.
  const std::optional<double> number = parse_local_number(text, DecimalMark::none);
  return number ? Json(*number) : Json();
}

/// Adds the member that `line` has to `object`. False if it has none, or the key is taken.
bool add_member(Json& object, std::string_view line) {
  const std::size_t colon = line.find("\": ");
  if (!line.starts_with('"') || colon == std::string_view::npos || colon == 0 ||
      object.size() >= k_most_members) {
    return false;
  }
  line.remove_suffix(line.ends_with(',') ? 1 : 0);
  return object
      .emplace(std::string(line.substr(1, colon - 1)), printed_value(trim(line.substr(colon + 2))))
      .second;
}

}  // namespace

std::optional<Json> read_google_benchmark_lines(std::string_view text) {
  enum class Part { context, between_results, result, list_closed, done };
  Part part = Part::context;
  Json context = Json::object();
  Json results = Json::array();
  std::string_view previous;
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view line = trim(whole);
    if (line.starts_with(R"("benchmarks": [)")) {
      if (std::exchange(part, Part::between_results) != Part::context) {
        return std::nullopt;
      }
    } else if (part == Part::context) {
      add_member(context, line);
    } else if (part == Part::result && line.starts_with('}')) {
      part = Part::between_results;
    } else if (part == Part::result) {
      if (!add_member(results.back(), line)) {
        return std::nullopt;
      }
    } else if (line.starts_with(R"("name": )") && previous.ends_with('{')) {
      part = Part::result;
      add_member(results.emplace_back(Json::object()), line);
    } else if (line.starts_with(R"("real_time": )")) {
      return std::nullopt;
    } else if (part != Part::done && line == "]") {
      part = Part::list_closed;
    } else if (part == Part::list_closed) {
      part = line.starts_with('}') ? Part::done : Part::between_results;
    }
    previous = line;
  }
  return part == Part::done ? std::optional(Json{{"context", std::move(context)},
                                                 {"benchmarks", std::move(results)}})
                            : std::nullopt;
}

}  // namespace perfgate
