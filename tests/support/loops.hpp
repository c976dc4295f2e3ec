#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/trace_builder.hpp"

namespace perfgate::test {

inline std::string repeated(std::string_view part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) {
    text += part;
  }
  return text;
}

/// A run that does what `script` says, a millisecond for each sign. A letter launches a kernel of
/// that name, which takes 0.5 ms, or 0.9 ms if it is a capital. "." waits for the GPU, "*" launches
/// a graph, "~" is a pause of a second, and "{name|" opens a range that "}" closes.
inline TraceBuilder run_of(std::string_view script) {
  using namespace std::chrono_literals;
  TraceBuilder run;
  std::vector<std::pair<std::string_view, Nanos>> open;
  Nanos now = 1s;
  for (std::size_t at = 0; at < script.size(); ++at, now += 1ms) {
    const char sign = script[at];
    if (sign == '{') {
      const std::size_t bar = script.find('|', at);
      open.emplace_back(script.substr(at + 1, bar - at - 1), now);
      at = bar;
    } else if (sign == '}') {
      run.range(open.back().first, open.back().second, now);
      open.pop_back();
    } else if (sign == '.') {
      run.call("cuStreamSynchronize", now, now + 1us);
    } else if (sign == '~') {
      now += 1s;
    } else if (sign == '*') {
      run.call("cuGraphLaunch", now, now + 1us).kernel("x", now + 1us, now + 200us);
      run.kernel("y", now + 200us, now + 400us);
    } else {
      run.launch(std::string{static_cast<char>(sign | ' ')}, now, now + 1us,
                 now + (sign < 'a' ? 901us : 501us));
    }
  }
  return run;
}

}  // namespace perfgate::test
