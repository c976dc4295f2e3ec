#include "framework/runner/sources/trace_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/import.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/model/masking.hpp"
#include "framework/runner/gpu/device_watch.hpp"
#include "framework/runner/gpu/visible_gpus.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/sources/file_snapshot.hpp"
#include "framework/runner/sources/record.hpp"
#include "framework/runner/sources/results_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "framework/trace/trace_view.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_log_lines = 15;
constexpr std::size_t k_most_discards = 3;
constexpr std::chrono::milliseconds k_discard_pause{500};

/// Other work on the GPU cannot change a count of instructions, so such a gate needs no quiet one.
bool gates_only_on_counts(const Workload& workload) {
  bool has_counter = false;
  for (const Budget& budget : workload.budgets) {
    const Metric metric = metric_in(budget.scope.kind, budget.metric).value();
    if (budget.gate && metric.noise != Noise::exact) {
      return false;
    }
    has_counter |= metric.is_counter();
  }
  return has_counter;
}

/// A workload that hangs while it shuts down looks like one that is slow, unless we say so.
void note_closed_window(Problem& problem, const Recording& recording, const Window& window) {
  const std::optional<TraceView> view = select_window(recording.trace, window);
  if (!view || !view->open || view->extent.empty()) {
    return;
  }
  const Nanos since = recording.exit.usage.lifetime.end - view->extent.hull()->end;
  if (since > Nanos{}) {
    problem.cause += fmt::format("; its window had closed {} before", format_duration(since));
    problem.remedy += "; if it hangs on exit, look for workers that it never shuts down";
  }
}

}  // namespace

TraceSource::TraceSource(const Workload& workload, Path out, Path side, Announce announce)
    : workload_(&workload),
      out_(std::move(out)),
      side_(std::move(side)),
      logs_(out_, log_folder(workload.suite, workload.name)),
      secrets_(secrets_of(workload)),
      announce_(std::move(announce)) {
  // That takes 20 ms and more, in which our caller can ask git. A setup may yet load the driver.
  if ((workload.source == Source::probe || workload.source == Source::file) && !workload.setup) {
    starting_nvml_ = std::jthread(nvml::gpus);
  }
}

void TraceSource::prepare() {
  logs_.remove(side_);
  if (auto problem = why_no_tracing(); problem && workload_->source == Source::probe) {
    problem->remedy += R"(; a workload that needs no GPU takes source = "host")";
    throw InvalidRun(*problem);
  }
  if (workload_->source == Source::traces) {
    find_files();
  } else if (workload_->setup) {
    run_setup();
  }
}

RunLimits TraceSource::limits() const {
  const auto files = static_cast<int>(files_.size());
  return workload_->source == Source::traces ? RunLimits{files, files} : workload_->runs;
}

void TraceSource::warm_up(int number) {
  const Launch program = launch(workload_->command, fmt::format("warmup-{}", number));
  const GpuLock turn = wait_for_gpu(gpus_for(program));
  const Capture capture = capture_for(RunKind::traced);
  trace_of(run(program, capture), program, capture);
}

Trace TraceSource::take(RunKind kind, int number) {
  if (workload_->source != Source::traces) {
    return take_undisturbed(fmt::format("{}-{}", kind == RunKind::light ? "light" : "run", number),
                            capture_for(kind));
  }
  check_interrupt();
  last_log_.clear();
  last_file_ = std::filesystem::proximate(files_.at(number - 1));
  return without_secrets(import_file(last_file_));
}

Trace TraceSource::take_counters(const CounterRequest& request, const std::string& label) {
  return take_undisturbed(label, {.counters = request});
}

Problem TraceSource::with_origin(Problem problem) const {
  if (!last_file_.empty()) {
    problem.cause = fmt::format("{}: {}", last_file_.string(), problem.cause);
  } else if (!last_log_.empty()) {
    problem.log = last_log_.string();
    problem.log_tail = read_tail(out_ / last_log_, k_log_lines);
  }
  mask_secrets(problem, secrets_);
  return problem;
}

void TraceSource::run_setup() {
  const Launch setup = launch(*workload_->setup, "setup");
  const Exit exit = run_to_end(setup);
  check_interrupt();
  if (!exit.succeeded()) {
    throw InvalidRun(describe_failure(exit, setup, "the setup command"));
  }
  // Elsewhere it is not what is measured, and a build may well leave a busy server.
  if (const auto undone = work_left_undone(exit, "the setup command");
      undone && workload_->source == Source::traces) {
    throw InvalidRun(*undone);
  }
}

void TraceSource::find_files() {
  files_ = matching_files(workload_->folder, workload_->traces);
  if (workload_->setup) {
    const FileSnapshot before(files_);
    run_setup();
    files_ = matching_files(workload_->folder, workload_->traces);
    std::vector<Path> fresh = before.fresh_among(files_);
    if (!fresh.empty() && fresh.size() < files_.size()) {
      announce_(fmt::format("leaving out {} from before the setup",
                            counted(files_.size() - fresh.size(), "file")));
      files_ = std::move(fresh);
    }
  }
  if (files_.empty()) {
    throw Error(to_string(workload_->place), fmt::format("no file matches '{}'", workload_->traces),
                "'traces' is relative to the suite file");
  }
}

Trace TraceSource::without_secrets(Trace trace) const {
  std::string published = to_string(workload_->window);
  for (const Budget& budget : workload_->budgets) {
    published.append("\n").append(budget.scope.pattern).append("\n").append(budget.metric);
  }
  mask_secrets(trace, secrets_, published);
  return trace;
}

Trace TraceSource::take_undisturbed(const std::string& label, const Capture& capture) {
  const Launch program = launch(workload_->command, label);
  if (workload_->source == Source::host || nvml::installed_gpus().empty()) {
    return trace_of(run(program, capture), program, capture);
  }
  const std::vector<Device> gpus = gpus_for(program);
  for (;; pause_for(k_discard_pause)) {
    const GpuLock turn = wait_for_gpu(gpus);
    DeviceWatch watch(gpus, workload_->watch_device);
    Recording recording = run(program, capture);
    std::optional<Problem> disturbance = watch.finish(recording);
    // A neighbour may have made it fail, but a hang costs too much to try again.
    const Exit::Ending ending = recording.exit.ending;
    const bool hung = ending == Exit::Ending::timed_out || ending == Exit::Ending::interrupted;
    if (!disturbance || hung || gates_only_on_counts(*workload_)) {
      tolerated_ = disturbance ? disturbance->cause : tolerated_;
      return trace_of(std::move(recording), program, capture);
    }
    if (!recording.exit.succeeded()) {
      disturbance->cause +=
          ", and " + describe_failure(recording.exit, program, "the workload").cause;
    }
    discard(*disturbance, label);
  }
}

void TraceSource::discard(const Problem& disturbance, const std::string& label) {
  if (discards_.size() == k_most_discards) {
    throw InvalidRun({fmt::format("{}, after {} disturbed runs had been discarded",
                                  disturbance.cause, discards_.size()),
                      disturbance.remedy + "; or set watch_device = false to keep such runs"});
  }
  discards_.push_back(disturbance.cause);
  // The workload may have removed its log, which is no reason to stop.
  std::error_code ignored;
  std::filesystem::rename(out_ / last_log_,
                          out_ / add_log(fmt::format("{}-discarded-{}", label, discards_.size())),
                          ignored);
  announce_("discarding the run: " + disturbance.cause);
}

GpuLock TraceSource::wait_for_gpu(const std::vector<Device>& gpus) {
  GpuLock turn(gpus, [&] { announce_("waiting for another perfgate to finish with the GPU"); });
  if (!turn.failure().empty() && !std::exchange(told_of_lock_failure_, true)) {
    announce_(
        fmt::format("not taking turns on the GPU: {}; set {} to a folder that all users can write",
                    turn.failure(), k_lock_folder_variable));
  }
  return turn;
}

std::vector<Device> TraceSource::gpus_for(const Launch& program) const {
  return workload_->source == Source::host
             ? std::vector<Device>()
             : visible_gpus(nvml::installed_gpus(), program.variables);
}

Capture TraceSource::capture_for(RunKind kind) const {
  const auto cuda = kind == RunKind::light ? Capture::Cuda::light : Capture::Cuda::work;
  return {.cuda = workload_->source == Source::probe ? cuda : Capture::Cuda::none};
}

Recording TraceSource::run(const Launch& program, const Capture& capture) {
  Recording recording =
      workload_->source == Source::file ? run_for_results(program) : record(program, capture);
  check_interrupt();
  const int left = recording.exit.leftovers.unfinished;
  if (left > 0 && !unfinished_) {
    announce_(fmt::format("it ended with {} still running", counted(left, "background job")));
  }
  unfinished_ = std::min(unfinished_.value_or(left), left);
  recording.trace = without_secrets(std::move(recording.trace));
  return recording;
}

Trace TraceSource::trace_of(Recording recording, const Launch& program,
                            const Capture& capture) const {
  const bool on_gpu = capture.cuda != Capture::Cuda::none;
  // What went wrong with the counters says more than how the workload then ended.
  if (capture.counters && !recording.trace.losses.empty()) {
    throw InvalidRun(recording.trace.losses.front());
  }
  if (!recording.exit.succeeded()) {
    Problem problem = describe_failure(recording.exit, program, "the workload");
    if (recording.exit.ending == Exit::Ending::timed_out) {
      note_closed_window(problem, recording, workload_->window);
    }
    throw InvalidRun(problem);
  }
  if (on_gpu && recording.trace.environment.cuda.empty() && recording.trace.losses.empty()) {
    throw InvalidRun({"no GPU work was recorded: no process of the workload initialised CUDA",
                      "check that it sees a GPU and passes its environment on to its children; a "
                      "workload that needs no GPU takes source = \"host\""});
  }
  recording.trace.command = workload_->command.shown;
  return std::move(recording.trace);
}

Launch TraceSource::launch(const Command& command, const std::string& label) {
  last_log_ = add_log(label);
  // A workload is the pull request's code, and its log is published.
  Variables variables = without_forge_tokens(current_variables());
  variables["PWD"] = workload_->cwd.string();
  for (const auto& [name, setting] : workload_->env) {
    variables[name] = setting.value;
  }
  return {command.argv, workload_->cwd, std::move(variables), workload_->timeout, out_ / last_log_};
}

Path TraceSource::add_log(const std::string& label) const {
  return logs_.add(log_folder(workload_->suite, workload_->name) / side_ / (label + ".log"));
}

}  // namespace perfgate
