// The entry point that the CUDA driver looks for in the library named by CUDA_INJECTION64_PATH,
// and the life of a recording from there to the process's exit.

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>

#include "probes/cues/cues.hpp"
#include "probes/cupti/activity.hpp"
#include "probes/cupti/calls.hpp"
#include "probes/cupti/contexts.hpp"
#include "probes/cupti/device_launchers.hpp"
#include "probes/cupti/libraries.hpp"
#include "probes/spool/background.hpp"
#include "probes/spool/file.hpp"
#include "probes/spool/rank.hpp"
#include "probes/spool/writer.hpp"
#include "probes/stacks/own_thread.hpp"

namespace perfgate::probe {
namespace {

using namespace std::chrono_literals;

/// CUPTI alone delivers only full buffers, and a process may end without running exit handlers.
constexpr auto k_flush_period = 250ms;
/// For the GPU to finish, and at exit for the last flush.
constexpr auto k_exit_deadline = 10s;

/// Never destroyed: the driver may call back while the process exits.
struct Recording {
  CudaApi api = load_cuda_api();
  Contexts contexts{api};
  std::unique_ptr<CounterCollector> counters;

  CUpti_SubscriberHandle subscriber = nullptr;
  pid_t process = ::getpid();
  std::atomic_flag finishing;
  std::promise<void> exiting;
  std::future<void> flushed;
};
Recording* active = nullptr;

/// Runs `task` on a background thread, whose CUDA calls are not recorded.
template <typename Task>
std::future<void> in_background(Task task) {
  std::packaged_task<void()> packaged([task] {
    ignore_calls_on_this_thread();
    task();
  });
  std::future<void> done = packaged.get_future();
  start_background_thread(std::move(packaged));
  return done;
}

void on_module(const CUpti_ModuleResourceData& module) {
  for (const auto& [name, kind] : find_device_launchers({module.pCubin, module.cubinSize})) {
    write(wire::Caveat{kind}, name);
  }
}

void on_resource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
  CounterCollector* counters = active->counters.get();
  if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
    const std::uint32_t device = active->contexts.add(data.context);
    watch_migrations(active->api);
    if (counters != nullptr) {
      counters->add_context(data.context, device);
    }
  } else if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
    active->contexts.remove(data.context);
    if (counters != nullptr) {
      counters->remove_context(data.context);
    }
  } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED) {
    on_graph_node_created(active->api, data);
  } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED) {
    on_graph_node_cloned(active->api, data);
  } else if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    on_module(*static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor));
  }
}

void on_callback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                 const void* data) noexcept {
  try {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API || domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
      on_call(domain, id, *static_cast<const CUpti_CallbackData*>(data), active->counters.get());
    } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
      on_resource(id, *static_cast<const CUpti_ResourceData*>(data));
    } else if (domain == CUPTI_CB_DOMAIN_STATE) {
      const auto& fatal = static_cast<const CUpti_StateData*>(data)->notification;
      active->api.check(fatal.result, fatal.message != nullptr ? fatal.message : "tracing");
    }
  } catch (...) {
    report_loss(wire::Loss::Kind::dropped, "no memory in a callback");
  }
}

/// Another profiler in the process can shut CUPTI down, and no call or work is seen after that.
void check_still_subscribed() {
  std::uint32_t enabled = 0;
  const CUptiResult result = active->api.callback_state(
      &enabled, active->subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  if (result != CUPTI_SUCCESS || enabled == 0) {
    report_loss(wire::Loss::Kind::other_profiler, "CUPTI was shut down during the run");
  }
}

void flush_until_exit() {
  const std::future<void> asked_to_stop = active->exiting.get_future();
  while (asked_to_stop.wait_for(k_flush_period) == std::future_status::timeout) {
    flush_finished_activity(active->api);
  }
  const wire::CudaEnd end{now()};
  check_still_subscribed();
  flush_all_activity(active->api);
  write(end);
  mark_cuda_libraries();
}

void await(const std::future<void>& step, const char* name) {
  if (step.wait_for(k_exit_deadline) == std::future_status::timeout) {
    report_loss(wire::Loss::Kind::stuck, name);
  }
}

/// On another thread, so that the caller's current context stays as it is.
void await_gpu() noexcept {
  try {
    if (::getpid() == active->process) {
      await(in_background([] { active->contexts.drain(); }), "GPU work was still running");
    }
  } catch (const std::exception& error) {
    report_loss(wire::Loss::Kind::stuck, error.what());
  }
}

void on_exit() noexcept {
  // A forked child inherits this handler, but none of CUPTI's threads: a flush there would hang.
  if (::getpid() != active->process || active->finishing.test_and_set()) {
    return;
  }
  // A flush does not wait for the GPU.
  await_gpu();
  try {
    active->exiting.set_value();
    await(active->flushed, "CUPTI did not hand over its records");
  } catch (const std::exception& error) {
    report_loss(wire::Loss::Kind::stuck, error.what());
  }
}

void start_recording(CallDetail detail) {
  active = new Recording;
  const CudaApi& api = active->api;
  const bool traces_work = detail == CallDetail::work || detail == CallDetail::all;
  write(wire::CudaStart{api.driver_version, traces_work ? 1U : 0U});
  if (detail == CallDetail::counters) {
    if (counter_run == nullptr || counter_run->plan.counters.empty()) {
      report_loss(wire::Loss::Kind::dropped, "the list of counters could not be read");
      return;
    }
    active->counters = std::make_unique<CounterCollector>(*counter_run, api.cupti);
  }
  record_rank();
  if (!api.check(api.subscribe(&active->subscriber, on_callback, nullptr), "subscribing")) {
    return;
  }
  for (const CUpti_CallbackId id :
       {CUPTI_CBID_RESOURCE_CONTEXT_CREATED, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
        CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED}) {
    api.check(api.enable_callback(1, active->subscriber, CUPTI_CB_DOMAIN_RESOURCE, id),
              "watching contexts and graphs");
  }
  // Unchecked, since early versions lack it; their losses show when launches are reconciled.
  api.enable_callback(1, active->subscriber, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
  if (wants_stacks()) {
    prepare_launching_stacks();
    // Unchecked: without it, a graph's kernels have the stack of its launch.
    api.enable_callback(1, active->subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                        CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED);
  }
  enable_calls(api, active->subscriber, detail);
  drain_before_pauses(await_gpu);
  if (traces_work) {
    api.check(api.enable_callback(1, active->subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                  CUPTI_CBID_RESOURCE_MODULE_LOADED),
              "watching modules");
    start_activity(api);
    active->flushed = in_background(flush_until_exit);
    std::atexit(on_exit);
  }
}

CallDetail detail_named(std::string_view name) {
  if (name == wire::k_cuda_light) {
    return CallDetail::light;
  }
  if (name == wire::k_cuda_counters) {
    return CallDetail::counters;
  }
  return name == wire::k_cuda_all ? CallDetail::all : CallDetail::work;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjection() {
  const char* wanted = std::getenv(wire::k_cuda_variable);
  if (recording() && wanted != nullptr && active == nullptr) {
    show_presence();
    reach_cue(wire::Cue::Kind::cuda);
    try {
      start_recording(detail_named(wanted));
    } catch (const std::exception& error) {
      report_loss(wire::Loss::Kind::no_cupti, error.what());
    }
  }
  return 1;
}

/// Our Python hook calls this from `os._exit`, which runs no exit handlers.
extern "C" void perfgate_hook_exit() noexcept {
  if (active != nullptr && active->flushed.valid()) {
    on_exit();
  }
}

}  // namespace perfgate::probe
