#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/software.hpp"

namespace perfgate::diagnosis {
namespace {

constexpr std::size_t k_most_libraries = 4;

/// Whether it can bear on the window: it has a frame there, or works below any frame.
bool is_at_work(const std::string& library, const Evidence& evidence) {
  constexpr auto native =
      std::to_array<std::string_view>({"Python", "cupy*", "flash_attn*", "jax*", "libcu*", "libn*",
                                       "numpy", "nvidia_*", "tensorflow*", "torch*", "*triton"});
  if (std::ranges::any_of(native,
                          [&](std::string_view glob) { return glob_match(glob, library); })) {
    return true;
  }
  const std::optional<Origins>& origins = evidence.current().origins;
  return origins && std::ranges::any_of(origins->lines, [&](const SourceLine& line) {
           const std::string path = "/" + lower_case(line.file);
           return path.find("/" + library + "/") != std::string::npos ||
                  path.ends_with("/" + library + ".py");
         });
}

/// As where a pull request only raises a requirement.
bool ran_same_lines(const Evidence& evidence) {
  const OriginDiff* origins = evidence.origins();
  return origins != nullptr && evidence.has_same_command() && origins->current.changes.empty() &&
         std::ranges::all_of(origins->current.lines, [](const SourceLine& line) {
           return line.in_library || line.file.empty() || line.in_diff == false;
         });
}

std::optional<Cause> find_library_changed(const Evidence& evidence) {
  std::vector<Difference> changes =
      evidence.changed_facts({subjects::k_software, software::k_libraries});
  if (changes.empty()) {
    return std::nullopt;
  }
  const auto idle = std::ranges::stable_partition(
      changes, [&](const Difference& one) { return is_at_work(one.what, evidence); });
  const bool any_at_work = idle.size() < changes.size();
  // A framework brings new CUDA libraries with it.
  std::stable_partition(changes.begin(), idle.begin(),
                        [](const Difference& one) { return !one.what.starts_with("nvidia_"); });
  std::vector<std::string> phrases;
  phrases.reserve(changes.size());
  for (const auto& [name, before, after] : changes) {
    phrases.push_back(fmt::format("{} went from {} to {}", name, before, after));
  }
  const std::size_t unnamed = phrases.size() - std::min(phrases.size(), k_most_libraries);
  phrases.resize(phrases.size() - unnamed);

  Cause cause{
      .headline = "A library has another version.",
      .evidence = {fmt::format("Since the baseline, {}{}.", fmt::join(phrases, "; "),
                               unnamed > 0 ? fmt::format("; and {} more changed", unnamed) : "")},
      .next_step = "Run again with the old version. If that is the cause, pin it, or bless.",
      .as_symptom = phrases.front(),
      .likely = true,
      .standing = Standing::suspect};
  if (any_at_work || evidence.has_same_code()) {
    cause.sets_off = {"lost_graph",        "attention_fallback", "memory_growth",
                      "allocation_churn",  "extra_copy",         "added_sync",
                      "layout_conversion", "kernel_swap",        "more_launches",
                      "slower_kernel",     "host_slowdown"};
  }
  if (evidence.has_same_code() || (any_at_work && ran_same_lines(evidence))) {
    cause.evidence.emplace_back(
        evidence.has_same_code() ? "The commit and the command are the same."
                                 : "The program's own files that ran in the window are the same.");
    cause.standing = Standing::behind_symptoms;
  } else if (any_at_work) {
    cause.sets_off.insert(cause.sets_off.end(), {"recompilation", "graph_break", "autotuning"});
  }
  return cause;
}

}  // namespace

Rule library_changed() {
  return {.name = "library_changed",
          .summary = "A package or a CUDA library has another version",
          .details =
              "Python's own version counts too. The finding comes first if the commit, or the "
              "program's files that ran, are the same. Otherwise the first finding names it as a "
              "possible reason.",
          .find = find_library_changed};
}

}  // namespace perfgate::diagnosis
