#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <thread>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/runner/gpu/device_watch.hpp"
#include "framework/runner/gpu/gpu_lock.hpp"
#include "framework/runner/gpu/visible_gpus.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/nodes/parted_runs.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/process/python_hook.hpp"
#include "framework/runner/sources/printed_figures.hpp"
#include "framework/runner/sources/record.hpp"
#include "framework/runner/sources/results_file.hpp"
#include "framework/runner/sources/sources.hpp"
#include "framework/runner/turns/company.hpp"
#include "framework/runner/yardstick.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/sampler.hpp"
#include "framework/trace/steps.hpp"
#include "framework/trace/validity.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_discards = 3;
constexpr std::chrono::milliseconds k_discard_pause{500};

/// Other work on the GPU cannot change a count of instructions, so such a gate needs no quiet one.
bool gates_only_on_counts(const Workload& workload) {
  bool has_counter = false;
  for (const Budget& budget : workload.budgets) {
    const Metric metric = metric_of(budget);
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
  if (window.max_steps) {
    problem.cause += fmt::format(", with {} of its {}", view ? most_steps(steps_within(*view)) : 0,
                                 counted(*window.max_steps, "step"));
    problem.remedy +=
        ", or lower 'max_steps'; 'perfgate stats --report steps' shows what counts as one";
    return;
  }
  if (!view || !view->open || view->extent.empty()) {
    return;
  }
  const Nanos since = recording.exit.usage.lifetime.end - view->extent.hull()->end;
  if (since > Nanos{}) {
    problem.cause += fmt::format("; its window had closed {} before", format_duration(since));
    problem.remedy += "; if it hangs on exit, look for workers that it never shuts down";
  }
}

/// That takes 20 ms and more, in which git can be asked. A setup may yet load the driver.
std::jthread start_nvml(const Workload& workload) {
  return workload.source != Source::host && !workload.setup ? std::jthread(nvml::gpus)
                                                            : std::jthread();
}

class ProcessSource final : public SampleSource, private Company::Member {
 public:
  explicit ProcessSource(Launcher launcher)
      : launcher_(std::move(launcher)),
        workload_(launcher_.workload()),
        starting_nvml_(start_nvml(workload_)),
        sampler_(workload_, launcher_.provenance()) {}

  void set_up() override {
    if (auto problem = why_no_tracing(); problem && workload_.source == Source::probe) {
      problem->remedy += R"(; a workload that needs no GPU takes source = "host")";
      throw InvalidRun(*problem);
    }
    launcher_.set_up();
  }

  void warm_up() override {
    for (int number = 1; number <= workload_.warmup; ++number) {
      launcher_.announce(fmt::format("warm-up {} of {}", number, workload_.warmup));
      const Launch program = launcher_.launch(workload_.command, fmt::format("warmup-{}", number));
      const GpuLock lock = wait_for_gpu(gpus_for(program));
      const Capture capture = capture_for(RunKind::traced);
      checked(run(program, RunKind::traced, capture), program, capture);
    }
  }

  Sample take(RunKind kind, int /*number*/) override {
    if (std::optional<Sample> ready = company_.hand_out(kind)) {
      return *std::move(ready);
    }
    Run taken = take_undisturbed(next_label(kind), kind, capture_for(kind));
    const Trace& trace = taken.recording.trace;
    Sample sample =
        taken.joined ? parts_.accept(kind, *std::move(taken.joined)) : sample_trace(kind, trace);
    for (const Budget& budget : workload_.budgets) {
      if (budget.scope.kind == Scope::Kind::figure &&
          (kind == RunKind::traced || kind == RunKind::light)) {
        sample.subjects[subject_of(budget.scope)].figures[budget.metric] =
            printed_figure(budget, launcher_.read_last_log());
      }
    }
    sample.voids_turns = company_.has_voided_turns();
    if (!company_.knows_first_run() && workload_.turns && workload_.source != Source::file &&
        !parts_.has_parts()) {
      const Window& window = sampler_.window();
      company_.learn(learn_from(valid_window(trace, window), window, workload_, sample));
    }
    return sample;
  }

  std::vector<RunKind> take_ahead(std::span<const RunOrder> wanted, SampleSource* partner,
                                  const AnnounceBatch& on_start) override {
    auto* const other = dynamic_cast<ProcessSource*>(partner);
    if (partner != other) {
      return {};
    }
    if (workload_.turns && std::ranges::any_of(wanted, &RunOrder::in_turns) &&
        (parts_.has_parts() || (other != nullptr && other->parts_.has_parts()))) {
      why_no_turns_ = "the parts that 'perfgate node' records cannot be paused together";
    }
    std::vector<RunOrder> possible;
    std::ranges::copy_if(wanted, std::back_inserter(possible), [&](const RunOrder& order) {
      return order.kind != RunKind::origins || has_stacks();
    });
    return company_.take_ahead(possible, other != nullptr ? &other->company_ : nullptr, on_start);
  }

  Sample explain(const CounterRequest& request) override {
    const Run taken =
        take_undisturbed("explain", RunKind::counters, with_window({.counters = request}));
    return sample_kernel_counters(valid_window(taken.recording.trace, sampler_.window()));
  }

  std::optional<Origins> locate() override {
    if (workload_.source == Source::file) {
      return std::nullopt;
    }
    if (!has_stacks()) {
      throw InvalidRun({"on the host only Python has stacks, and none ran with perfgate's hook"});
    }
    launcher_.announce("origin run");
    return take(RunKind::origins, 1).origins;
  }
  void follow(const StepMarker& marker) override { sampler_.follow(marker); }

  RunLimits limits() const override { return workload_.runs; }

  Provenance provenance() const override {
    Provenance provenance = sampler_.provenance();
    provenance.discards = discards_;
    provenance.tolerated = tolerated_;
    provenance.why_no_turns = why_no_turns_.empty() ? company_.why_no_turns() : why_no_turns_;
    provenance.why_alone = company_.why_alone();
    provenance.unfinished = unfinished_.value_or(0);
    parts_.describe(provenance);
    return provenance;
  }

  Problem with_origin(Problem problem) const override {
    return launcher_.with_origin(std::move(problem));
  }

 private:
  using Run = PartedRuns::Run;

  const Launcher& launcher() const override { return launcher_; }

  Job prepare(RunKind kind) override {
    return {kind, launcher_.launch(workload_.command, next_label(kind)), capture_for(kind)};
  }

  Sample sample(const Job& job, Recording recording) override {
    return sample_trace(job.kind, trace_of(noted(std::move(recording)), job.launch, job.capture));
  }

  void set_aside(const Job& job) override {
    --labels_[job.kind];
    launcher_.rename_log(job.launch, fmt::format("together-discarded-{}", ++logs_set_aside_));
  }

  bool has_stacks() const { return workload_.source != Source::host || ran_python_; }

  std::string next_label(RunKind kind) {
    constexpr EnumNames<RunKind, 4> logs{{"run", "light", "counters", "origins"}};
    return fmt::format("{}-{}", logs.of(kind), ++labels_[kind]);
  }

  Sample sample_trace(RunKind kind, const Trace& trace) {
    Sample sample = sampler_.sample(kind, trace);
    if (kind == RunKind::traced) {
      sample_yardstick(sample);
    }
    return sample;
  }

  Run take_undisturbed(const std::string& label, RunKind kind, const Capture& capture) {
    const Launch program = launcher_.launch(workload_.command, label);
    const bool has_gpus = workload_.source != Source::host && !nvml::installed_gpus().empty();
    const std::vector<Device> gpus = gpus_for(program);
    for (;; pause_for(k_discard_pause)) {
      const GpuLock lock = wait_for_gpu(gpus);
      std::optional<DeviceWatch> watch;
      if (has_gpus && !parts_.has_parts()) {
        watch.emplace(gpus, workload_.watch_device);
      }
      Run taken = run(program, kind, capture);
      Recording& recording = taken.recording;
      std::optional<Problem> disturbance = watch ? watch->finish({&recording, 1}) : std::nullopt;
      // Each part has watched its own GPUs.
      disturbance = taken.joined ? taken.joined->disturbance : disturbance;
      // A neighbour may have made it fail, but a hang costs too much to try again.
      const Exit::Ending ending = recording.exit.ending;
      const bool hung = ending == Exit::Ending::timed_out || ending == Exit::Ending::interrupted;
      if (!disturbance || hung || gates_only_on_counts(workload_)) {
        tolerated_ = disturbance ? disturbance->cause : tolerated_;
        return checked(std::move(taken), program, capture);
      }
      if (!recording.exit.succeeded() && !taken.joined) {
        disturbance->cause +=
            ", and " + describe_failure(recording.exit, program, "the workload").cause;
      }
      discard(*disturbance, program, label);
    }
  }

  void discard(const Problem& disturbance, const Launch& program, const std::string& label) {
    if (discards_.size() == k_most_discards) {
      throw InvalidRun({fmt::format("{}, after {} disturbed runs had been discarded",
                                    disturbance.cause, discards_.size()),
                        disturbance.remedy + "; or set watch_device = false to keep such runs"});
    }
    discards_.push_back(disturbance.cause);
    launcher_.rename_log(program, fmt::format("{}-discarded-{}", label, discards_.size()));
    launcher_.announce("discarding the run: " + disturbance.cause);
  }

  GpuLock wait_for_gpu(const std::vector<Device>& gpus) override {
    GpuLock lock(
        gpus, [&] { launcher_.announce("waiting for another perfgate to finish with the GPU"); });
    if (!lock.failure().empty() && !std::exchange(told_of_lock_failure_, true)) {
      launcher_.announce(fmt::format(
          "not taking turns on the GPU: {}; set {} to a folder that all users can write",
          lock.failure(), k_lock_folder_variable));
    }
    return lock;
  }

  std::vector<Device> gpus_for(const Launch& program) const override {
    return workload_.source == Source::host
               ? std::vector<Device>()
               : visible_gpus(nvml::installed_gpus(), program.variables);
  }

  Capture capture_for(RunKind kind) const {
    if (kind == RunKind::counters) {
      return with_window({.counters = request_for_budgets(workload_)});
    }
    const auto cuda = kind == RunKind::light ? Capture::Cuda::light : Capture::Cuda::work;
    return with_window({.cuda = workload_.source == Source::probe ? cuda : Capture::Cuda::none,
                        .stacks = kind == RunKind::origins});
  }

  Capture with_window(Capture capture) const {
    const Window& window = sampler_.window();
    if (capture.counters) {
      capture.counters->window = window;
    }
    if (window.max_steps) {
      capture.goal = {window};
    }
    return capture;
  }

  Run run(const Launch& program, RunKind kind, const Capture& capture) {
    Run taken = workload_.source == Source::file
                    ? Run{run_for_results(program)}
                    : parts_.record(program, kind, capture, sampler_.window());
    check_interrupt();
    if (taken.joined) {
      ran_python_ = ran_python_ || taken.joined->ran_python;
      return taken;
    }
    return {noted(std::move(taken.recording))};
  }

  /// Throws InvalidRun if it failed. Parts were checked when they were joined.
  Run checked(Run taken, const Launch& program, const Capture& capture) const {
    if (!taken.joined) {
      return {{.trace = trace_of(std::move(taken.recording), program, capture)}};
    }
    return taken;
  }

  /// Keeps what is to be known of all runs, and leaves out secrets.
  Recording noted(Recording recording) {
    const int left = recording.exit.leftovers.unfinished;
    if (left > 0 && !unfinished_) {
      launcher_.announce(
          fmt::format("it ended with {} still running", counted(left, "background job")));
    }
    unfinished_ = std::min(unfinished_.value_or(left), left);
    ran_python_ = ran_python_ || ran_hook(recording.trace);
    recording.trace = launcher_.without_secrets(std::move(recording.trace));
    return recording;
  }

  /// Throws InvalidRun if the run failed.
  Trace trace_of(Recording recording, const Launch& program, const Capture& capture) const {
    const bool on_gpu = capture.cuda != Capture::Cuda::none;
    // What went wrong with the counters says more than how the workload then ended.
    if (capture.counters && !recording.trace.losses.empty()) {
      throw InvalidRun(recording.trace.losses.front());
    }
    if (!recording.exit.succeeded()) {
      Problem problem = describe_failure(recording.exit, program, "the workload");
      if (recording.exit.ending == Exit::Ending::timed_out) {
        note_closed_window(problem, recording, sampler_.window());
      }
      throw InvalidRun(problem);
    }
    if (on_gpu && recording.trace.environment.cuda.empty() && recording.trace.losses.empty()) {
      throw InvalidRun(without_cuda());
    }
    recording.trace.command = workload_.command.shown;
    return std::move(recording.trace);
  }

  Launcher launcher_;
  const Workload& workload_;
  std::jthread starting_nvml_;
  Sampler sampler_;
  Company company_{*this};
  PartedRuns parts_{launcher_};
  std::string why_no_turns_;
  std::map<RunKind, int> labels_;
  int logs_set_aside_ = 0;
  std::vector<std::string> discards_;
  std::string tolerated_;
  /// The fewest that any run left.
  std::optional<int> unfinished_;
  bool told_of_lock_failure_ = false;
  bool ran_python_ = false;
};

}  // namespace

std::unique_ptr<SampleSource> process_source(Launcher launcher) {
  return std::make_unique<ProcessSource>(std::move(launcher));
}

}  // namespace perfgate
