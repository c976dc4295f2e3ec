#include "framework/sampling/module_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "framework/base/text.hpp"
#include "framework/origins/modules.hpp"
#include "framework/trace/steps.hpp"

namespace perfgate {
namespace {

struct ModuleWork {
  std::set<std::string> modules;
  Nanos time{};
  double kernels = 0;
};

/// By the context of the innermost module.
std::map<ContextId, ModuleWork> work_by_module(const TraceView& window) {
  const Trace& trace = *window.trace;
  std::vector<ContextId> innermost(trace.contexts.size());
  std::map<ContextId, ModuleWork> all;
  for (ContextId id = 1; id < innermost.size(); ++id) {
    const Context& node = trace.contexts[id];
    innermost[id] = node.kind == Context::Kind::module ? id : innermost[node.parent];
  }
  for (const Kernel* kernel : window.kernels) {
    ModuleWork& work = all[innermost[origin_of(trace, *kernel)]];
    work.time += own_time(trace, *kernel);
    ++work.kernels;
  }
  for (auto& [context, work] : all) {
    work.modules = modules_around(trace, context);
  }
  return all;
}

std::string why_unmatched(const std::string& glob, const std::map<ContextId, ModuleWork>& all) {
  std::set<std::string_view> names;
  for (const auto& [context, work] : all) {
    names.insert(work.modules.begin(), work.modules.end());
  }
  std::vector choices(names.begin(), names.end());
  if (constexpr std::size_t most_listed = 12; !near_miss(glob, choices)) {
    choices.resize(std::min(choices.size(), most_listed));
  }
  return fmt::format("no module that launches kernels in the window matches '{}'; {}", glob,
                     choices.empty()
                         ? "it takes PyTorch modules that are called outside compiled code"
                         : suggest(glob, choices));
}

}  // namespace

void sample_modules(Sample& sample, const TraceView& window, std::span<const Budget> budgets) {
  if (budgets.empty()) {
    return;
  }
  const std::map<ContextId, ModuleWork> all = work_by_module(window);
  for (const auto& [context, work] : all) {
    // A set, so that work counts once under a glob that matches both a module and its parts.
    std::set<std::string> scopes;
    for (const Budget& budget : budgets) {
      const auto matches = [&](const auto& name) { return glob_match(budget.scope.pattern, name); };
      for (const std::string& name : std::views::filter(work.modules, matches)) {
        scopes.insert(budget.scope.pattern);
        if (budget.each) {
          scopes.insert(name);
          sample.subjects[{subjects::k_modules, name}].facts[k_one_range] = name;
        }
      }
    }
    for (const std::string& scope : scopes) {
      const Subject subject{subjects::k_modules, scope};
      sample.add(subject, "kernel_time", static_cast<double>(work.time.count()));
      sample.add(subject, "kernel_count", work.kernels);
    }
  }
  if (const std::size_t steps = most_steps(steps_within(window)); steps > 0) {
    sample.add({subjects::k_origin_run}, k_count, static_cast<double>(steps));
  }
  for (const Budget& budget : budgets) {
    Figure& figure = sample.subjects[subject_of(budget.scope)].figures[budget.metric];
    figure.missing = figure.value ? "" : why_unmatched(budget.scope.pattern, all);
  }
}

}  // namespace perfgate
