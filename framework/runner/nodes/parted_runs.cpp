#include "framework/runner/nodes/parted_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "framework/base/text.hpp"
#include "framework/model/node_variables.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/nodes/launchers.hpp"
#include "framework/runner/nodes/node.hpp"
#include "framework/runner/nodes/roll_call.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/process/python_hook.hpp"

namespace perfgate {
namespace {

constexpr const char* k_shared_folder_variable = "PERFGATE_SHARED_DIR";

/// A node that cannot reach the shared folder has only the log in which to say so.
std::optional<Problem> stray_node(const Path& log) {
  constexpr std::string_view lead = "perfgate: ";
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t words = line.find(k_stray_node);
    if (const std::size_t start = line.rfind(lead, words);
        words != std::string::npos && start != std::string::npos) {
      return Problem{
          ellipsize(printable(replace_all(line.substr(start + lead.size()), "error: ", "")), 500),
          fmt::format("have the launcher pass {} on (mpirun -x, docker run -e), and let the node "
                      "write to that folder; {} chooses where it is",
                      k_run_variable, k_shared_folder_variable)};
    }
  }
  return std::nullopt;
}

bool asked_for_work(const Trace& trace) {
  return std::ranges::any_of(trace.calls, wire::asks_for_work, &Span::kind);
}

Problem timed_out_parts(const std::vector<Attendee>& attendees, const Launch& launch,
                        const Exit& exit) {
  std::vector<std::string> unfinished;
  std::vector<Arrival> arrivals;
  for (const Attendee& attendee : attendees) {
    arrivals.push_back(attendee.arrival);
    if (!attendee.succeeded) {
      unfinished.push_back(attendee.arrival.label());
    }
  }
  Problem problem = describe_failure(exit, launch, "the workload");
  if (!unfinished.empty()) {
    problem.cause += fmt::format(", and had not finished on {}", some_of(unfinished));
  }
  if (const std::optional<Problem> absent = find_absent(arrivals)) {
    return Problem{problem.cause + "; " + absent->cause, absent->remedy};
  }
  return problem;
}

}  // namespace

Order PartedRuns::order_for(const Launch& launch, RunKind kind, const Capture& capture,
                            const Window& window) const {
  Order order{.kind = kind,
              .cuda = capture.cuda,
              .workload = launcher_->workload(),
              .gpu = settled_ ? settled_->provenance.gpu : "",
              .inherited = numberings_in(launch.variables)};
  order.workload.window = settled_ ? settled_->window : window;
  std::tie(order.own_tree, order.other_tree) = hooked_trees(launch.variables);
  return order;
}

PartedRuns::Run PartedRuns::record(Launch launch, RunKind kind, const Capture& capture,
                                   const Window& window) {
  if (first_ && first_->empty()) {
    return {perfgate::record(std::move(launch), capture)};
  }
  if (capture.counters) {
    throw InvalidRun({"counters are not read through 'perfgate node'",
                      "gate on them in a workload that runs without a launcher"});
  }
  const char* chosen = std::getenv(k_shared_folder_variable);
  Gathering gathering(chosen != nullptr && *chosen != '\0' ? chosen : launcher_->out(),
                      order_for(launch, kind, capture, window));
  pass_path(launch, k_run_variable, gathering.folder());
  pass_path(launch, k_prefix_variable, installed_prefix());
  launch.shared = gathering.folder();
  LauncherWatch launchers(launch.argv);
  launch.must_stop = [&](pid_t supervisor) {
    if (!first_) {
      launchers.look(supervisor);
    }
    return gathering.look();
  };
  Run run{perfgate::record(launch, capture)};
  const auto& [exit, trace, owners, was_ended] = run.recording;
  const std::vector<Attendee> attendees = gathering.close(exit.succeeded());
  check_interrupt();
  if (const std::optional<Problem> stray = stray_node(launch.log.value())) {
    throw InvalidRun(*stray);
  }
  if (!attendees.empty()) {
    run.joined = join(gathering.run(), attendees, launch, run.recording);
  } else if (!exit.succeeded()) {
    return run;
  }
  const std::vector<Arrival> arrivals = run.joined ? run.joined->arrivals : std::vector<Arrival>();
  std::optional<Problem> problem = first_ ? find_change(*first_, arrivals) : std::nullopt;
  if (!first_ && !run.joined) {
    problem = launchers.forgotten_wrapper(!trace.calls.empty() ||
                                          !spans_of(trace, SpanKind::range).empty());
  }
  if (problem) {
    throw InvalidRun(*problem);
  }
  first_ = first_.value_or(arrivals);
  return run;
}

Joined PartedRuns::join(const std::string& run, const std::vector<Attendee>& attendees,
                        const Launch& launch, const Recording& recording) const {
  const Exit& exit = recording.exit;
  if (exit.ending == Exit::Ending::timed_out) {
    throw InvalidRun(timed_out_parts(attendees, launch, exit));
  }
  Joined joined = join_parts(run, attendees);
  // A launcher may well object to programs that were ended at their goal.
  if (!exit.succeeded() && !joined.was_ended) {
    throw InvalidRun(describe_failure(exit, launch, "the launcher"));
  }
  if (asked_for_work(recording.trace)) {
    throw InvalidRun({"a process outside 'perfgate node' used a GPU",
                      "start it with 'perfgate node' too, or move it to 'setup'"});
  }
  if (launcher_->workload().source == Source::probe && !joined.used_cuda) {
    throw InvalidRun(without_cuda());
  }
  return joined;
}

Sample PartedRuns::accept(RunKind kind, Joined joined) {
  Sample sample = std::move(joined.sample);
  if (!settled_) {
    settled_ = std::move(joined);
    return sample;
  }
  if (joined.measured < settled_->measured) {
    throw InvalidRun(joined.why_no_more);
  }
  Provenance& known = settled_->provenance;
  if (kind == RunKind::traced && joined.provenance.gpu != known.gpu) {
    throw InvalidRun({fmt::format("this run is from {}, but the first is from {}",
                                  joined.provenance.gpu, known.gpu),
                      "ask the scheduler for one GPU model, as with srun --constraint"});
  }
  known.redefined.merge(joined.provenance.redefined);
  known.unfinished = std::min(known.unfinished, joined.provenance.unfinished);
  return sample;
}

void PartedRuns::describe(Provenance& provenance) const {
  if (!settled_) {
    return;
  }
  const Provenance& known = settled_->provenance;
  provenance.gpu = known.gpu;
  provenance.environment = known.environment;
  provenance.command = launcher_->workload().command.shown;
  provenance.window = to_string(settled_->window);
  provenance.step_marker = known.step_marker;
  provenance.warm_up_steps = known.warm_up_steps;
  provenance.redefined = known.redefined;
  provenance.unfinished = known.unfinished;
}

}  // namespace perfgate
