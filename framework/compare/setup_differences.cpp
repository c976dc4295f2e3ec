#include "framework/compare/setup_differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace perfgate {

std::vector<Difference> find_differences(const Provenance& baseline, const Provenance& current) {
  std::vector<Difference> found;
  // What one side does not know is no evidence of a change.
  const auto add_if_known = [&](const char* what, const std::string& was, const std::string& is) {
    if (was != is && !was.empty() && !is.empty()) {
      found.push_back({what, was, is});
    }
  };
  const auto count_text = [](int count) { return count > 0 ? std::to_string(count) : ""; };
  const Environment& before = baseline.environment;
  const Environment& after = current.environment;
  add_if_known("command", baseline.command, current.command);
  add_if_known("source", baseline.source, current.source);
  add_if_known("window", baseline.window, current.window);
  if (baseline.step_marker && current.step_marker &&
      !mark_the_same(*baseline.step_marker, *current.step_marker)) {
    add_if_known("steps from", to_string(*baseline.step_marker), to_string(*current.step_marker));
  }
  add_if_known("GPU", before.gpu, after.gpu);
  add_if_known("driver", before.driver, after.driver);
  add_if_known("CUDA", before.cuda, after.cuda);
  add_if_known("CPU", before.cpu, after.cpu);
  add_if_known("CPU count", count_text(before.cpu_count), count_text(after.cpu_count));

  std::map<std::string, Difference> variables;
  for (const auto& [name, value] : baseline.env) {
    variables[name].baseline = value;
  }
  for (const auto& [name, value] : current.env) {
    variables[name].current = value;
  }
  for (const auto& [name, values] : variables) {
    if (values.baseline != values.current) {
      found.push_back({"env " + name, values.baseline, values.current});
    }
  }
  return found;
}

std::vector<Difference> changed_facts(const Measurement& baseline, const Measurement& current,
                                      const Subject& subject) {
  const Record* before = baseline.find(subject);
  const Record* after = current.find(subject);
  std::vector<Difference> found;
  if (before == nullptr || after == nullptr) {
    return found;
  }
  for (const auto& [name, value] : after->facts) {
    if (const std::string old = before->fact(name); !old.empty() && old != value) {
      found.push_back({name, old, value});
    }
  }
  return found;
}

std::vector<Difference> library_differences(const Measurement& baseline,
                                            const Measurement& current) {
  std::vector<Difference> found =
      changed_facts(baseline, current, {subjects::k_software, "libraries"});
  // A framework brings a dozen of NVIDIA's packages with it.
  std::ranges::stable_partition(
      found, [](const Difference& one) { return !one.what.starts_with("nvidia_"); });
  constexpr std::size_t most_named = 5;
  if (const std::size_t all = found.size(); all > most_named + 1) {
    found.resize(most_named + 1);
    found.back().what =
        fmt::format("{} more libraries, such as {}", all - most_named, found.back().what);
  }
  return found;
}

}  // namespace perfgate
