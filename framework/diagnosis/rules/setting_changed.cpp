#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"
#include "framework/diagnosis/phrases.hpp"
#include "framework/diagnosis/rule.hpp"
#include "framework/sampling/software.hpp"

namespace perfgate::diagnosis {
namespace {

struct SlowSetting {
  std::string_view name;
  /// The value that is slower; empty if any change may be.
  std::string_view value;
  /// What it does then, and the rules that see that, with spaces between them.
  std::string_view effect;
  std::string_view symptoms;
};

constexpr std::string_view k_other_kernels =
    "attention_fallback layout_conversion kernel_swap more_launches slower_kernel memory_growth";
constexpr std::string_view k_checks_and_dispatch =
    "graph_break lost_graph extra_copy added_sync kernel_swap more_launches host_slowdown";

constexpr auto k_slow_settings = std::to_array<SlowSetting>({
    {"torch.autograd.set_detect_anomaly", "True",
     "records a stack for each operator, and checks each gradient on the host",
     k_checks_and_dispatch},
    {"jax_debug_nans", "True", "checks each result on the host", k_checks_and_dispatch},
    {"jax_disable_jit", "True", "runs each operator by itself", k_checks_and_dispatch},
    {"TORCHDYNAMO_DISABLE", "1", "runs each operator by itself", k_checks_and_dispatch},
    {"TORCH_COMPILE_DISABLE", "1", "runs each operator by itself", k_checks_and_dispatch},
    {"PYTORCH_NO_CUDA_MEMORY_CACHING", "1", "asks the driver for each tensor's memory",
     "allocation_churn host_slowdown"},
    {"torch.use_deterministic_algorithms", "True", "rules out some of the fastest kernels",
     k_other_kernels},
    {"torch.backends.cudnn.deterministic", "True", "rules out some of the fastest convolutions",
     "kernel_swap layout_conversion"},
    {"torch.backends.cudnn.enabled", "False", "leaves convolutions to slower kernels",
     k_other_kernels},
    {"torch.backends.cudnn.benchmark", "False", "has cuDNN guess its algorithms",
     "kernel_swap layout_conversion"},
    {"jax_enable_x64", "True", "makes new arrays 64 bits wide",
     "layout_conversion kernel_swap slower_kernel memory_growth host_slowdown"},
    {"torch.set_num_threads", "", "sets how many threads an operator uses on the CPU",
     "host_slowdown"},
});

std::optional<Cause> find_setting_changed(const Evidence& evidence) {
  const std::vector<Difference> changes =
      evidence.changed_facts({subjects::k_software, software::k_settings});
  const bool has_same_cpus =
      evidence.baseline().environment.cpu_count == evidence.current().environment.cpu_count;
  for (const SlowSetting& setting : k_slow_settings) {
    const auto change = std::ranges::find(changes, setting.name, &Difference::what);
    // The number of threads follows that of the processors unless it is set.
    if (change == changes.end() ||
        (setting.value.empty() ? !has_same_cpus : change->current != setting.value)) {
      continue;
    }
    const std::string went =
        fmt::format("{} went from {} to {}", setting.name, change->baseline, change->current);
    const bool is_sure = !setting.value.empty() || !evidence.has_gpu();
    return Cause{.headline = "A setting of the framework changed.",
                 .evidence = {fmt::format("{}, which {}.", went, setting.effect)},
                 .next_step = "Restore it, or change it only where it is needed.",
                 .as_symptom = went,
                 .likely = true,
                 .sets_off = split(setting.symptoms, ' '),
                 .standing = is_sure ? Standing::behind_symptoms : Standing::suspect};
  }
  return std::nullopt;
}

}  // namespace

Rule setting_changed() {
  return {.name = "setting_changed",
          .summary = "A switch of the framework that slows it was thrown",
          .details =
              "Such switches are anomaly detection, deterministic algorithms, `cudnn.benchmark`, "
              "the number of threads, `jax_enable_x64` and `jax_debug_nans`. The finding comes "
              "first if a symptom that the switch can cause is there. Settings are read at an "
              "optimizer's first step, when JAX traces, and at exit.",
          .find = find_setting_changed};
}

}  // namespace perfgate::diagnosis
