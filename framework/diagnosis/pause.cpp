#include "framework/diagnosis/pause.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/diagnosis/phrases.hpp"

namespace perfgate::diagnosis {

std::optional<Pause> longer_pause(const Evidence& evidence, const char* name) {
  // The same pauses take this much longer on a busy host.
  constexpr double by_themselves = 0.25;
  constexpr double least_of_window = 0.002;
  constexpr double least_of_slowdown = 0.15;
  const Subject subject{subjects::k_pause, name};
  const Delta time = evidence.figure(subject, k_time, Noise::host);
  const Delta count = evidence.figure(subject, k_count, Noise::host);
  const double as_the_rest = std::max(0.0, evidence.added_time() - time.change()) /
                             std::max(1.0, evidence.length_before() - time.before);
  // With no more of them, pauses that slow down along with everything else are no cause.
  const double expected =
      count.rise() > 0 ? 0 : time.before * std::max(by_themselves, 2 * as_the_rest);
  if (time.rise() <= std::max({expected, least_of_window * evidence.length_before(),
                               least_of_slowdown * evidence.added_time()})) {
    return std::nullopt;
  }
  const Record& now = *evidence.current().find(subject);
  return Pause{time, count, {now.fact("what"), now.fact("site"), now.fact("why")}};
}

std::string growth_of(const Pause& pause) {
  const std::string time = from_to(pause.time, Unit::nanoseconds);
  return pause.count.rise() == 0
             ? time
             : fmt::format("{}, and their number {}", time, from_to(pause.count, Unit::count));
}

std::vector<Site> line_of(const Incident& incident, const std::string& summary) {
  constexpr std::string_view before_function = " in ";
  const std::string& text = incident.site;
  const std::size_t function = text.rfind(before_function);
  const std::size_t colon = text.rfind(':', function);
  if (function == std::string::npos || colon == std::string::npos) {
    return {};
  }
  Site site;
  site.file = text.substr(0, colon);
  site.line = parse_digits<int>(text.substr(colon + 1, function - colon - 1)).value_or(0);
  site.function = text.substr(function + before_function.size());
  site.summary = summary;
  return {site};
}

}  // namespace perfgate::diagnosis
