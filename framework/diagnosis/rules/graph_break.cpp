#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "framework/base/text.hpp"
#include "framework/diagnosis/pause.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/software.hpp"

namespace perfgate::diagnosis {
namespace {

Cause less_compiled() {
  return {
      .likely = true,
      .sets_off = {"lost_graph", "memory_growth", "extra_copy", "added_sync", "layout_conversion",
                   "kernel_swap", "more_launches", "slower_kernel", "host_slowdown"},
      .standing = Standing::behind_symptoms};
}

std::optional<Cause> never_compiled(const Evidence& evidence) {
  // The hook always knows Python's version.
  if (evidence.current().find({subjects::k_software, software::k_libraries}) == nullptr) {
    return std::nullopt;
  }
  Cause cause = less_compiled();
  cause.headline = "The program is no longer compiled.";
  cause.evidence = {"torch.compile compiled something in the baseline, and nothing now."};
  cause.next_step =
      "Check that the compiled function is the one that is called, and that nothing disables "
      "Dynamo.";
  cause.as_symptom = "no compilation";
  return cause;
}

std::optional<Cause> find_graph_break(const Evidence& evidence) {
  const Subject dynamo{subjects::k_software, software::k_dynamo};
  const Record* before = evidence.baseline().find(dynamo);
  const Record* after = evidence.current().find(dynamo);
  if (before == nullptr) {
    return std::nullopt;
  }
  if (after == nullptr) {
    return never_compiled(evidence);
  }
  std::vector<Incident> breaks;
  for (const auto& [name, text] : after->facts) {
    if (!before->facts.contains(name)) {
      breaks.push_back(parse_incident(text));
    }
  }
  // As many as went are likelier to be old ones in a function that was renamed.
  if (breaks.empty() || after->facts.size() <= before->facts.size()) {
    return std::nullopt;
  }
  const auto is_limit = [](const Incident& one) {
    return one.what.find("limit") != std::string::npos && !one.why.empty();
  };
  std::ranges::stable_partition(breaks, is_limit);
  const Incident& first = breaks.front();
  Cause cause = less_compiled();
  cause.as_symptom = counted(breaks.size(), "new graph break");
  if (is_limit(first)) {
    cause.headline = "A function was compiled too often, and now runs uncompiled.";
    cause.evidence = {fmt::format(
        "Dynamo reached its limit of recompilations; the last was because {}.", first.why)};
    cause.next_step =
        "Keep what the guard tests constant, pass it as a tensor, or mark the dimension as "
        "dynamic.";
    cause.sites = line_of(first, "calls a function that Dynamo gave up on");
    return cause;
  }
  cause.headline = "A graph break splits compiled code.";
  cause.evidence = {fmt::format("Dynamo has {}{}: {}.", cause.as_symptom,
                                breaks.size() > 1 ? ", such as" : "", first.what)};
  cause.next_step =
      "Move that line out of the compiled function; fullgraph=True makes any break an error.";
  for (const Incident& one : breaks) {
    std::ranges::copy(line_of(one, "breaks the graph"), std::back_inserter(cause.sites));
  }
  return cause;
}

}  // namespace

Rule graph_break() {
  return {.name = "graph_break",
          .summary = "torch.compile leaves more of the program uncompiled",
          .details =
              "Dynamo has a graph break that the baseline lacks, has reached its limit of "
              "recompilations, or compiles nothing any more. The finding gives the line and "
              "Dynamo's reason.",
          .find = find_graph_break};
}

}  // namespace perfgate::diagnosis
