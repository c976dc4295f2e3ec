#include "framework/doctor/opinion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "framework/base/text.hpp"
#include "framework/model/counters.hpp"
#include "framework/model/environment.hpp"

namespace perfgate::doctor {
namespace {

using Remarks = std::vector<Remark>;

constexpr int k_oldest_cuda = 12000;
/// The numbers of this time do not tell 12.0 from 12.1, so between those the trial decides.
constexpr int k_oldest_cupti_api = 18;

constexpr const char* k_driver_remedy =
    "install NVIDIA's driver, 525 or later; give a container the GPU with 'docker run --gpus all'";
constexpr const char* k_sick_driver_remedy =
    "see what nvidia-smi and dmesg say; if the driver is only slow to start, raise --timeout";
constexpr const char* k_cupti_remedy =
    "install CUPTI 12.1 or later, of no later major version than the driver's CUDA, from the "
    "toolkit or the nvidia-cuda-cupti wheel; PERFGATE_CUPTI selects a copy";

Remark remark_on(std::string part, Health health, const Problem& problem, const char* remedy) {
  return {std::move(part), health, problem.cause, problem.remedy.empty() ? remedy : problem.remedy};
}

/// From the table in cupti_version.h.
std::string cupti_release(int api) {
  static const std::map<int, const char*> releases{{20, "12.2"}, {21, "12.3"}, {22, "12.4"},
                                                   {23, "12.5"}, {24, "12.6"}, {26, "12.8"},
                                                   {27, "12.9"}, {28, "12.9"}};
  if (api >= 130000) {
    return fmt::format("{}.{}", api / 10000, api / 100 % 100);
  }
  return releases.contains(api) ? releases.at(api) : fmt::format("API version {}", api);
}

bool is_too_old(const Trial& trial) {
  return trial.cupti && trial.cupti->api_version < k_oldest_cupti_api;
}

bool succeeded(const Trial& trial) {
  return !trial.failure && !is_too_old(trial) && trial.operations_run > 0 &&
         trial.operations_traced >= trial.operations_run;
}

Remark driver_remark(const Facts& facts) {
  const CudaFacts& cuda = facts.cuda;
  for (const auto* failure : {&facts.nvml.failure, &cuda.failure}) {
    if (*failure) {
      return remark_on("driver", Health::failed, **failure, k_sick_driver_remedy);
    }
  }
  if (cuda.error == "CUDA_ERROR_STUB_LIBRARY") {
    return {"driver", Health::failed, "libcuda.so.1 is the toolkit's stub, not a driver",
            "take the stubs folder out of LD_LIBRARY_PATH"};
  }
  if (!cuda.version) {
    return {"driver", Health::failed,
            cuda.load_error.empty() ? fmt::format("{} failed: {}", cuda.failed_call, cuda.error)
                                    : cuda.load_error,
            k_driver_remedy};
  }
  const std::string supports = "CUDA " + cuda_version_text(*cuda.version);
  if (*cuda.version < k_oldest_cuda) {
    return {"driver", Health::failed, fmt::format("supports only {}", supports), k_driver_remedy};
  }
  if (facts.nvml.driver.empty()) {
    return {"driver", Health::warning,
            supports + ", but NVML does not answer, so throttled or shared runs go unnoticed",
            "install libnvidia-ml.so.1; in a container, add 'utility' to "
            "NVIDIA_DRIVER_CAPABILITIES"};
  }
  return {"driver", Health::ok, fmt::format("{}, for {}", facts.nvml.driver, supports)};
}

std::string gpu_remedy(const Facts& facts) {
  const std::string& error = facts.cuda.error;
  if (error == "CUDA_ERROR_NO_DEVICE" && facts.visible_devices) {
    return fmt::format("CUDA_VISIBLE_DEVICES is '{}': unset it, or name a GPU that exists",
                       *facts.visible_devices);
  }
  if (error == "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH") {
    return "libcuda and the kernel's module differ: reboot after a driver update, and take any "
           "cuda-compat folder out of LD_LIBRARY_PATH";
  }
  if (error == "CUDA_ERROR_OUT_OF_MEMORY" || error == "CUDA_ERROR_DEVICE_UNAVAILABLE") {
    return "another process holds the GPU: wait for it, or choose one with CUDA_VISIBLE_DEVICES";
  }
  return "check that nvidia-smi lists the GPU; give a container one with 'docker run --gpus all'";
}

void add_gpus(const Facts& facts, Remarks& remarks) {
  const CudaFacts& cuda = facts.cuda;
  if (!cuda.worked_on.empty()) {
    remarks.push_back(
        {"GPU", Health::ok,
         cuda.worked_on + " runs CUDA work" +
             (facts.nvml.gpus.size() > 1 ? fmt::format("; it is one of {}", facts.nvml.gpus.size())
                                         : "")});
  } else if (cuda.version && !cuda.failed_call.empty()) {
    remarks.push_back({"GPU", Health::failed,
                       fmt::format("{} failed: {}", cuda.failed_call, cuda.error),
                       gpu_remedy(facts)});
  } else {
    remarks.push_back({"GPU", Health::unknown, "needs a working driver"});
  }
  for (std::size_t index = 0; index < facts.nvml.gpus.size(); ++index) {
    if (const GpuFacts& gpu = facts.nvml.gpus[index]; !gpu.sharing.empty()) {
      remarks.push_back({fmt::format("GPU {}", index), Health::warning,
                         fmt::format("{} is shared out by {}, so other work on it may go unnoticed",
                                     gpu.name, gpu.sharing),
                         "gate on a whole GPU, or keep this one's other users idle"});
    }
  }
}

/// `bad` is what a failure means, given the other trials.
void add_trial(const Trial& trial, Health bad, Remarks& remarks) {
  const std::string whose = trial.with_wheel ? " (python3)" : "";
  if (trial.cupti) {
    const std::string copy =
        fmt::format("{} at {}", cupti_release(trial.cupti->api_version), trial.cupti->path);
    if (is_too_old(trial)) {
      remarks.push_back({"CUPTI" + whose, bad, copy + " is too old to trace", k_cupti_remedy});
      return;
    }
    remarks.push_back(
        trial.cupti->has_range_profiler
            ? Remark{"CUPTI" + whose, Health::ok, copy}
            : Remark{"CUPTI" + whose, Health::warning, copy + " cannot read hardware counters",
                     "for those, set PERFGATE_CUPTI to a copy from 12.6 Update 2 or later"});
  } else {
    remarks.push_back({"CUPTI" + whose, Health::unknown, "the probe loaded none"});
  }
  if (trial.failure) {
    remarks.push_back(remark_on("probe" + whose, bad, *trial.failure, k_cupti_remedy));
    return;
  }
  const std::string traced =
      fmt::format("traced {} of {}", std::min(trial.operations_traced, trial.operations_run),
                  counted(trial.operations_run, "GPU operation"));
  remarks.push_back(succeeded(trial)
                        ? Remark{"probe" + whose, Health::ok, traced}
                        : Remark{"probe" + whose, bad, traced,
                                 "run outside any other profiler, and check that the driver is one "
                                 "that obeys CUDA_INJECTION64_PATH"});
}

void add_tracing(const Facts& facts, bool can_gate, Remarks& remarks) {
  for (const Trial& trial : facts.trials) {
    add_trial(trial, can_gate ? Health::warning : Health::failed, remarks);
  }
  if (facts.trials.empty()) {
    remarks.push_back({"CUPTI", Health::unknown, "needs a working driver, GPU and probe"});
    remarks.push_back(facts.probe_fault
                          ? remark_on("probe", Health::failed, *facts.probe_fault, "")
                          : Remark{"probe", Health::unknown, "loads, but had no GPU to trace"});
  }
}

Remark counters_remark(const Facts& facts) {
  if (!facts.may_read_counters) {
    return {"counters", Health::unknown, "/proc/driver/nvidia does not say who may read them"};
  }
  if (!*facts.may_read_counters) {
    return remark_on(
        "counters", Health::warning,
        {"the driver lets only administrators read hardware counters", k_counter_permission_remedy},
        "");
  }
  return {"counters", Health::ok, "the driver lets this user read them"};
}

Remark cpu_remark(const Facts& facts) {
  if (!facts.cpus) {
    return {"CPU", Health::unknown, "the affinity mask cannot be read"};
  }
  const std::string usable = counted(*facts.cpus, "CPU");
  if (facts.cpu_quota && *facts.cpu_quota < *facts.cpus) {
    return {"CPU", Health::warning,
            fmt::format("{}, but a cgroup quota of {:.3g}: a workload that uses more is paused, "
                        "and its host times scatter",
                        usable, *facts.cpu_quota),
            "give the job whole CPUs in place of a quota (docker run --cpuset-cpus), or keep its "
            "threads and workers within the quota"};
  }
  if (*facts.cpus == 1) {
    return {"CPU", Health::warning, "1 CPU, which the workload must share with the probe's thread",
            "allow the job two or more"};
  }
  if (!facts.cpu_quota) {
    return {"CPU", Health::unknown, usable + "; no cgroup says whether there is a quota"};
  }
  return {"CPU", Health::ok, usable + ", and no quota below that"};
}

}  // namespace

Opinion form_opinion(const Facts& facts) {
  Opinion opinion{.remarks = {driver_remark(facts)}};
  opinion.can_gate = opinion.remarks.front().health != Health::failed &&
                     std::ranges::any_of(facts.trials, succeeded);
  add_gpus(facts, opinion.remarks);
  add_tracing(facts, opinion.can_gate, opinion.remarks);
  opinion.remarks.push_back(counters_remark(facts));
  opinion.remarks.push_back(cpu_remark(facts));
  return opinion;
}

}  // namespace perfgate::doctor
