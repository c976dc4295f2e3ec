#include "probes/counters/collector.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "probes/spool/writer.hpp"
#include "probes/wire/span_kind.hpp"

namespace perfgate::probe {
namespace {

/// The runtime destroys its context from an exit handler, when CUPTI's own may already have run.
std::atomic<bool> exiting = false;

template <typename Params>
void read_shape(wire::Launch& launch, const Params& params) {
  launch.grid = {params.gridDimX, params.gridDimY, params.gridDimZ};
  launch.block = {params.blockDimX, params.blockDimY, params.blockDimZ};
  launch.dynamic_shared = params.sharedMemBytes;
}

/// False for the obsolete ways to launch, which are listed but never profiled.
bool read_shape(wire::Launch& launch, std::string_view function, const void* params) {
  if (function == "cuLaunchKernel") {
    read_shape(launch, *static_cast<const cuLaunchKernel_params*>(params));
  } else if (function == "cuLaunchCooperativeKernel") {
    read_shape(launch, *static_cast<const cuLaunchCooperativeKernel_params*>(params));
  } else if (const auto* extended = static_cast<const cuLaunchKernelEx_params*>(params);
             function == "cuLaunchKernelEx" && extended->config != nullptr) {
    read_shape(launch, *extended->config);
  } else {
    return false;
  }
  return true;
}

/// By this file's age the runner sees a replay that does not end.
std::string busy_file(const std::string& folder) {
  return folder + '/' + std::to_string(::syscall(SYS_gettid)) + wire::k_busy_extension;
}

}  // namespace

/// It has no destructor, since a thread may call CUDA while it ends.
struct CounterCollector::OpenCall {
  Context* context = nullptr;
  std::optional<wire::Launch> launch;
  bool has_turn_alone = false;
  bool profiling = false;
};

CounterCollector::OpenCall& CounterCollector::open_call() {
  thread_local OpenCall call;
  return call;
}

void CounterCollector::add_context(CUcontext context, std::uint32_t device) {
  const std::scoped_lock lock(mutex_);
  contexts_[context].device = device;
}

void CounterCollector::remove_context(CUcontext context) {
  Context* known = find(context);
  if (known != nullptr && known->profiler && !exiting) {
    try {
      known->profiler->close();
    } catch (const CounterError& error) {
      fail(error);
    }
    known->profiler.reset();
  }
}

void CounterCollector::enter(const CUpti_CallbackData& call) {
  OpenCall& open = open_call();
  open = {};
  const std::string_view function = wire::plain_call_name(call.functionName);
  const wire::SpanKind kind = wire::classify_call(function);
  // A wait touches no memory, and may last until another thread has launched something.
  Context* context = kind == wire::SpanKind::sync ? nullptr : find(call.context);
  if (kind == wire::SpanKind::profiler_start || kind == wire::SpanKind::profiler_stop) {
    run_.phases.on_profiler(kind == wire::SpanKind::profiler_start);
  } else if (kind == wire::SpanKind::launch) {
    wire::Launch launch{.time = now(),
                        .device = context != nullptr ? context->device : 0,
                        .phase = run_.phases.open_ranges()};
    const bool may_profile = read_shape(launch, function, call.functionParams) &&
                             context != nullptr && run_.phases.in_window() && captures_ == 0 &&
                             !failed_;
    open.has_turn_alone = chooser_.choose(launch, call.symbolName, may_profile);
    open.launch = launch;
  }
  if (context == nullptr) {
    return;
  }
  open.has_turn_alone ? context->turn.lock() : context->turn.lock_shared();
  open.context = context;
  open.profiling = open.has_turn_alone && captures_ == 0 && start_profiling(*context, call);
}

void CounterCollector::leave(const CUpti_CallbackData& call, bool succeeded, bool captured) {
  const OpenCall open = std::exchange(open_call(), {});
  const auto end_turn = [&](Context* context) {
    open.has_turn_alone ? context->turn.unlock() : context->turn.unlock_shared();
  };
  const std::unique_ptr<Context, decltype(end_turn)> turn(open.context, end_turn);

  const std::string_view function = call.functionName;
  if (function.starts_with(k_begin_capture) && succeeded) {
    ++captures_;
  } else if (function.starts_with(k_end_capture) && captures_ > 0) {
    // A capture that ends in an error has ended too.
    --captures_;
  }
  const std::vector<double> values =
      open.profiling ? stop_profiling(*open.context) : std::vector<double>();
  if (open.launch && succeeded && !captured) {
    write(*open.launch,
          {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
  }
}

CounterCollector::Context* CounterCollector::find(CUcontext context) {
  const std::scoped_lock lock(mutex_);
  const auto known = contexts_.find(context);
  return known == contexts_.end() ? nullptr : &known->second;
}

bool CounterCollector::start_profiling(Context& context, const CUpti_CallbackData& call) {
  if (std::FILE* file = std::fopen(busy_file(run_.folder).c_str(), "we")) {
    std::fputs(call.symbolName != nullptr ? call.symbolName : "", file);
    std::fclose(file);
  }
  try {
    if (!context.profiler) {
      // Not before a launch is chosen, so that processes with none leave the counters to others.
      context.profiler.emplace(ProfilerApi(cupti_), call.context, context.device,
                               run_.plan.counters);
      std::atexit([] { exiting = true; });
    }
    context.profiler->start();
    return true;
  } catch (const CounterError& error) {
    fail(error);
  }
  std::remove(busy_file(run_.folder).c_str());
  return false;
}

std::vector<double> CounterCollector::stop_profiling(Context& context) {
  std::vector<double> values;
  try {
    values = context.profiler->stop();
  } catch (const CounterError& error) {
    fail(error);
  }
  std::remove(busy_file(run_.folder).c_str());
  return values;
}

void CounterCollector::fail(const CounterError& error) {
  if (!failed_.exchange(true)) {
    report_loss(error.kind(), error.what());
  }
}

}  // namespace perfgate::probe
