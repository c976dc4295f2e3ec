#pragma once

#include <map>
#include <string>

#include "framework/sampling/sample_window.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {

/// One of the small files that the fuzzers start from too.
inline std::string seed(const std::string& name) {
  return read_file(source_file("tests/fuzz/seeds/" + name));
}

/// Every metric that has a value in `scope` of the window `all`.
inline std::map<std::string, double> metrics_of(const Trace& trace, const Scope& scope = {}) {
  std::map<std::string, double> values;
  Sample sample = sample_metrics(select_times(trace, std::nullopt), {&scope, 1});
  for (const auto& [metric, figure] : sample.subjects[subject_of(scope)].figures) {
    if (figure.value) {
      values[metric] = *figure.value;
    }
  }
  return values;
}

/// The causes of its losses, on one line.
inline std::string losses_of(const Trace& trace) {
  std::string causes;
  for (const Problem& loss : trace.losses) {
    causes += loss.cause + ". ";
  }
  return causes;
}

}  // namespace perfgate::test
