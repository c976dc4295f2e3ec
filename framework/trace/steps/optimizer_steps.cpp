#include "framework/trace/steps/optimizer_steps.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "framework/trace/hook_marks.hpp"

namespace perfgate {
namespace {

/// An optimizer, and how often it had just stepped with no forward or backward pass between. ZeRO
/// calls one for each part of the parameters, and those calls then take turns as optimizers do.
using Updater = std::pair<NameId, int>;

/// One call of an optimizer's step.
struct Update {
  Nanos end{};
  Updater optimizer;
};

/// Whether `process` launched what may be a backward pass after `from` and up to `to`:
/// a graph, or a kernel from a thread that is not `stepping`, as autograd's is not.
bool ran_backward(const Trace& trace, ProcessId process, const std::set<ThreadId>& stepping,
                  Nanos from, Nanos to) {
  const auto first_after = [&](Nanos time) {
    return std::ranges::upper_bound(trace.calls, time, {},
                                    [](const Span& call) { return call.time.start; });
  };
  // From the end, since that pass comes just before a step.
  return std::ranges::any_of(
      std::views::reverse(std::span(first_after(from), first_after(to))), [&](const Span& call) {
        return call.process == process &&
               (call.kind == SpanKind::graph_launch ||
                (call.kind == SpanKind::launch && !stepping.contains(call.thread)));
      });
}

/// Our hook says which of `steps` continue the one before. In other traces, launches tell.
std::vector<Update> updates_of(const Trace& trace, const HookMarks& marks,
                               const std::vector<const Span*>& steps) {
  const Span& first = *steps.front();
  std::set<ThreadId> stepping;
  for (const Span* step : steps) {
    stepping.insert(step->thread);
  }
  const auto has_backward = [&](Nanos from, Nanos to) {
    return ran_backward(trace, first.process, stepping, from, to);
  };
  const bool launches_tell =
      marks.subject_of(first) == 0 && has_backward(Nanos::min(), Nanos::max());
  std::vector<Update> updates;
  const Span* last = nullptr;
  for (const Span* step : steps) {
    const NameId mark = marks.subject_of(*step);
    const bool continues = last != nullptr && last->thread == step->thread &&
                           (mark != 0 ? trace.names[mark].ends_with(" again")
                                      : launches_tell && last->name == step->name &&
                                            !has_backward(last->time.end, step->time.end));
    const int repeats = continues ? updates.back().optimizer.second + 1 : 0;
    updates.push_back({step->time.end, {mark != 0 ? mark : step->name, repeats}});
    last = step;
  }
  return updates;
}

/// An iteration ends where an optimizer is about to step for the second time, or where one hands
/// over to a new one for good.
std::vector<Interval> iterations(const std::vector<Update>& updates) {
  std::map<Updater, Interval> in_use;
  for (const Update& update : updates) {
    in_use.try_emplace(update.optimizer, update.end, update.end).first->second.end = update.end;
  }
  std::vector<Interval> steps;
  std::optional<Nanos> last_end;
  std::set<Updater> stepped;
  for (auto update = updates.begin(); update != updates.end(); ++update) {
    stepped.insert(update->optimizer);
    const auto next = std::next(update);
    if (next == updates.end() || stepped.contains(next->optimizer) ||
        in_use[update->optimizer].end < in_use[next->optimizer].start) {
      if (last_end) {
        steps.push_back({*last_end, update->end});
      }
      last_end = update->end;
      stepped.clear();
    }
  }
  return steps;
}

std::map<ProcessId, std::vector<Update>> updates_by_process(const Trace& trace) {
  std::map<ProcessId, std::vector<const Span*>> calls;
  for (const Span& step : spans_of(trace, SpanKind::optimizer_step)) {
    // An optimizer that wraps others holds their steps.
    std::vector<const Span*>& outermost = calls[step.process];
    if (outermost.empty() || outermost.back()->time.end < step.time.end) {
      outermost.push_back(&step);
    }
  }
  const HookMarks marks(trace, "Optimizer ");
  std::map<ProcessId, std::vector<Update>> updates;
  for (const auto& [process, outermost] : calls) {
    updates.emplace(process, updates_of(trace, marks, outermost));
  }
  return updates;
}

}  // namespace

Steps declared_steps(const Trace& trace) {
  StepsByProcess steps;
  for (const Span& range : spans_of(trace, SpanKind::profiler_step)) {
    if (range.time.duration() > Nanos{}) {
      steps[range.process].push_back(range.time);
    }
  }
  const StepMarker marker{steps.empty() ? StepMarker::Kind::optimizer : StepMarker::Kind::profiler};
  for (const auto& [process, updates] : updates_by_process(trace)) {
    steps.try_emplace(process, iterations(updates));
  }
  std::erase_if(steps, [](const auto& entry) { return entry.second.empty(); });
  return steps.empty() ? Steps{} : Steps{marker, std::move(steps)};
}

bool updates_in_parts(const Trace& trace) {
  return std::ranges::any_of(updates_by_process(trace), [](const auto& entry) {
    return std::ranges::any_of(entry.second,
                               [](const Update& update) { return update.optimizer.second > 0; });
  });
}

}  // namespace perfgate
