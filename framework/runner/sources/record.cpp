#include "framework/runner/sources/record.hpp"

#include <fmt/format.h>

#include "framework/formats/spool/spool.hpp"
#include "framework/runner/gpu/process_watch.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/machine.hpp"
#include "framework/runner/process/python_hook.hpp"
#include "framework/runner/sources/counter_run.hpp"
#include "probes/nvml/sampler.hpp"
#include "probes/wire/cues.hpp"
#include "probes/wire/records.hpp"
#include "probes/wire/stack_records.hpp"

namespace perfgate {
namespace {

/// Changes only when someone sets the clock: gradual corrections apply to both clocks alike.
Nanos clock_offset() {
  using std::chrono::steady_clock;
  while (true) {
    const auto before = steady_clock::now();
    const auto wall = std::chrono::system_clock::now();
    if (steady_clock::now() - before < std::chrono::microseconds(100)) {
      return wall.time_since_epoch() - before.time_since_epoch();
    }
  }
}

const char* cuda_setting(Capture::Cuda cuda) {
  if (cuda == Capture::Cuda::light) {
    return wire::k_cuda_light;
  }
  return cuda == Capture::Cuda::all ? wire::k_cuda_all : wire::k_cuda_work;
}

void inject_probe(Variables& variables, const Capture& capture, const Path& spool) {
  const std::string probe = installed_file("libperfgate_probe.so").string();
  variables[wire::k_spool_variable] = spool.string();
  variables.erase(wire::k_cuda_variable);
  variables.erase(wire::k_stacks_variable);
  if (capture.stacks) {
    variables[wire::k_stacks_variable] = "1";
  }
  if (capture.ranges) {
    variables["NVTX_INJECTION64_PATH"] = probe;
    inject_python_hook(variables, spool);
  }
  if (capture.cuda != Capture::Cuda::none) {
    variables["CUDA_INJECTION64_PATH"] = probe;
    variables[wire::k_cuda_variable] = cuda_setting(capture.cuda);
  }
  if (capture.counters) {
    variables[wire::k_cuda_variable] = wire::k_cuda_counters;
    prepare_counter_run(*capture.counters, spool);
  }
  if (capture.os_calls) {
    preload(variables, "libperfgate_osrt.so", spool);
  }
}

Trace collect(const Path& spool, Nanos end, ContextOwners& owners) {
  if (std::filesystem::exists(spool)) {
    return read_spool(spool, end, &owners);
  }
  Trace trace;
  trace.losses.push_back({fmt::format("the probe's folder {} was removed", spool.string()),
                          "set TMPDIR to a folder that nothing cleans while the workload runs"});
  return trace;
}

std::optional<Problem> work_cut_short(const Trace& trace, const Exit& exit) {
  const auto is_late = [&](const Span& call) {
    return call.time.start > exit.usage.lifetime.end && wire::asks_for_work(call.kind);
  };
  if (!exit.succeeded() || !exit.leftovers.were_ended) {
    return std::nullopt;
  }
  const auto late = std::ranges::find_if(trace.calls, is_late);
  if (late == trace.calls.end()) {
    return work_left_undone(exit, "the workload");
  }
  return Problem{
      fmt::format("process {} was still using the GPU after the workload had ended", late->process),
      "have the workload wait for the processes that it starts, or stop them"};
}

/// They count as captured only if there are some, and otherwise the trace says why not.
void account_for_stacks(Trace& trace) {
  const auto is_stack = [&](ContextId id) {
    return trace.contexts[id].kind > Context::Kind::range;
  };
  if (std::ranges::any_of(
          std::views::iota(ContextId{0}, static_cast<ContextId>(trace.contexts.size())),
          is_stack)) {
    trace.captured.add(Activity::stacks);
  } else if (std::ranges::count(trace.blind_spots, Activity::stacks, &BlindSpot::activity) == 0) {
    trace.blind_spots.push_back(
        {Activity::stacks,
         "no process gave stacks: none was a Python that ran perfgate's hook, or a native program "
         "that called CUDA"});
  }
}

Activities activities_in(const Trace& trace, const Capture& capture) {
  Activities activities{Activity::process};
  if (capture.ranges) {
    activities.add(Activity::ranges);
  }
  if (!trace.environment.cuda.empty() && capture.cuda != Capture::Cuda::light) {
    activities.add({Activity::kernels, Activity::copies, Activity::calls, Activity::memory});
  }
  if (!spans_of(trace, SpanKind::os_call).empty()) {
    activities.add(Activity::os_calls);
  }
  if (!trace.tensor_levels.empty()) {
    activities.add(Activity::tensors);
  }
  return activities;
}

std::optional<Problem> clock_jump(Nanos step) {
  if (step <= std::chrono::milliseconds(1)) {
    return std::nullopt;
  }
  return Problem{
      fmt::format("the system's clock jumped by {} during the run", format_duration(step)),
      "run again, and have the time service slew the clock instead of stepping it"};
}

}  // namespace

Problem without_cuda() {
  return {"no GPU work was recorded: no process of the workload initialised CUDA",
          "check that it sees a GPU and passes its environment on to its children; a workload that "
          "needs no GPU takes source = \"host\""};
}

Recording record(Launch launch, const Capture& capture) {
  const TemporaryFolder spool;
  launch.variables.erase(wire::k_cues_variable);
  return record(std::move(launch), capture, spool.path(), [](bool) { return true; });
}

Recording record(Launch launch, const Capture& capture, const Path& spool,
                 const std::function<bool(bool for_goal)>& may_look) {
  inject_probe(launch.variables, capture, spool);
  launch.scratch = spool;
  ProcessWatch processes(spool);
  std::optional<StepWatch> steps;
  if (capture.goal) {
    steps.emplace(spool, *capture.goal);
    // What Python holds back would be lost with it.
    launch.variables.try_emplace("PYTHONUNBUFFERED", "1");
  }
  launch.must_stop = [&, also = launch.must_stop](pid_t supervisor) {
    if (capture.cuda != Capture::Cuda::none && may_look(false)) {
      processes.look(supervisor);
    }
    return (also && also(supervisor)) || (capture.counters && replay_is_overdue(spool)) ||
           (steps && may_look(true) && steps->look() && (!capture.may_end || capture.may_end()));
  };
  std::optional<nvml::Sampler> sampler;
  if (capture.sample_period) {
    sampler.emplace(*capture.sample_period);
  }
  const Nanos offset = clock_offset();
  Exit exit = run_to_end(launch);
  const Nanos step = std::chrono::abs(clock_offset() - offset);

  const std::vector<DeviceSample> samples = sampler ? sampler->stop() : std::vector<DeviceSample>();

  std::optional<Snapshot> snapshot = steps ? steps->take() : std::nullopt;
  // One that ran on fails when its peers are ended.
  const bool was_ended =
      snapshot && (capture.may_end ? !exit.succeeded() : exit.ending == Exit::Ending::interrupted);
  if (was_ended) {
    exit = {.usage = {.lifetime = exit.usage.lifetime, .peak_rss = exit.usage.peak_rss}};
  } else {
    snapshot.emplace();
    snapshot->trace = collect(spool, exit.usage.lifetime.end, snapshot->owners);
  }
  auto& [trace, owners, whole_until] = *snapshot;
  for (const auto& loss : {processes.loss(owners), work_cut_short(trace, exit), clock_jump(step)}) {
    if (loss) {
      trace.losses.push_back(*loss);
    }
  }
  trace.usage = exit.usage;
  trace.captured = activities_in(trace, capture);
  if (capture.stacks) {
    account_for_stacks(trace);
  }
  if (sampler) {
    nvml::add_samples(trace, samples);
  }
  if (capture.counters) {
    finish_counter_run(trace, *capture.counters, spool);
  }
  describe_machine(trace.environment);
  return {exit, std::move(trace), std::move(owners), was_ended};
}

}  // namespace perfgate
