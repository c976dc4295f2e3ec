#include "framework/trace/test_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "framework/base/text.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

// As probes/python/_perfgate_benchmarks.py and _perfgate_pytest.py write them.
constexpr std::string_view k_case_mark = "Benchmark ";
constexpr std::string_view k_round_start = "Benchmark round";
constexpr std::string_view k_round_end = "Benchmark round ends";
constexpr std::string_view k_test_mark = "Test ";

auto own_marks_of(const Trace& trace, std::string_view prefix) {
  return std::views::filter(trace.spans, [&trace, prefix](const Span& span) {
    return span.kind == SpanKind::mark && trace.names[span.domain] == wire::k_own_domain &&
           trace.names[span.name].starts_with(prefix);
  });
}

/// Removes "KEY=DIGITS " from the start of `text`.
std::optional<std::uint64_t> take_field(std::string_view& text, std::string_view key) {
  const std::size_t end = text.find(' ');
  if (!text.starts_with(key) || end == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view field = std::exchange(text, text.substr(end + 1)).substr(0, end);
  return parse_digits<std::uint64_t>(field.substr(key.size()));
}

/// The case that `mark` closes, with the last of the `rounds` since the one before.
std::optional<BenchmarkCase> closed_case(const Trace& trace, const Span& mark,
                                         std::vector<Interval> rounds) {
  std::string_view text = std::string_view(trace.names[mark.name]).substr(k_case_mark.size());
  const auto repetitions = take_field(text, "rounds=");
  const auto marked = take_field(text, "marked=");
  const auto calls = take_field(text, "calls=");
  const auto graph = take_field(text, "graph=");
  const auto picoseconds = take_field(text, "ps=");
  if (!repetitions || !marked || !calls || !graph || !picoseconds || *calls == 0 ||
      *marked > rounds.size()) {
    return std::nullopt;
  }
  const Nanos start = rounds.empty() ? mark.time.start : rounds.front().start;
  rounds.erase(rounds.begin(), rounds.end() - static_cast<std::ptrdiff_t>(*marked));
  return BenchmarkCase{.name = std::string(text),
                       .process = mark.process,
                       .time = {start, mark.time.start},
                       .repetitions = *repetitions,
                       .rounds = std::move(rounds),
                       .calls = *calls,
                       .is_graph = *graph != 0,
                       .real_time = *picoseconds > 0
                                        ? std::optional(static_cast<double>(*picoseconds) / 1000)
                                        : std::nullopt};
}

void tell_namesakes_apart(std::vector<BenchmarkCase>& cases, const Trace& trace) {
  std::map<std::string, int> uses;
  for (BenchmarkCase& one : cases) {
    if (const std::optional<int> rank = rank_of(trace, one.process)) {
      one.name += fmt::format(" on rank {}", *rank);
    }
    while (const int earlier = uses[one.name]++) {
      one.name += fmt::format(" #{}", earlier + 1);
    }
  }
}

}  // namespace

std::vector<BenchmarkCase> benchmark_cases(const Trace& trace) {
  struct Rounds {
    Nanos started{};
    std::vector<Interval> ended;
  };
  std::map<std::pair<ProcessId, ThreadId>, Rounds> by_thread;
  std::vector<BenchmarkCase> cases;
  for (const Span& mark : own_marks_of(trace, k_case_mark)) {
    auto& [started, ended] = by_thread[{mark.process, mark.thread}];
    const std::string& text = trace.names[mark.name];
    if (text == k_round_start) {
      started = mark.time.start;
    } else if (text == k_round_end) {
      ended.push_back({started, mark.time.start});
    } else if (auto closed = closed_case(trace, mark, std::exchange(ended, {}))) {
      cases.push_back(*std::move(closed));
    }
  }
  tell_namesakes_apart(cases, trace);
  return cases;
}

std::set<NameId> test_names(const Trace& trace) {
  std::set<std::string_view> marked;
  for (const Span& mark : own_marks_of(trace, k_test_mark)) {
    marked.insert(std::string_view(trace.names[mark.name]).substr(k_test_mark.size()));
  }
  std::set<NameId> names;
  for (NameId id = 1; id < trace.names.size() && !marked.empty(); ++id) {
    if (marked.contains(trace.names[id])) {
      names.insert(id);
    }
  }
  return names;
}

bool is_of_cases(const Trace& trace) {
  return test_names(trace).size() > 1 || benchmark_cases(trace).size() > 1;
}

}  // namespace perfgate
