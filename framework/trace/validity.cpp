#include "framework/trace/validity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/model/provenance.hpp"
#include "framework/trace/unmatched_scopes.hpp"

namespace perfgate {

TraceView valid_window(const Trace& trace, const Window& window) {
  if (!trace.losses.empty()) {
    throw InvalidRun(trace.losses.front());
  }
  std::optional<TraceView> view = select_window(trace, window);
  if (!view && window.kind == Window::Kind::steps && !window.marker && !find_steps(trace).marker) {
    view = select_window(trace, {});
  }
  if (!view) {
    throw InvalidRun(unopened_window(trace, window));
  }
  if (trace.captured.has(Activity::kernels) && !view->has_gpu_work()) {
    throw InvalidRun({fmt::format("no GPU work was recorded in the window '{}'", to_string(window)),
                      "check that the process that opens the window launches work while it is "
                      "open; a workload that needs no GPU takes source = \"host\""});
  }
  return *std::move(view);
}

Window settled_by(const TraceView& first, Window window) {
  window.marker = first.steps().marker;
  return window.kind == Window::Kind::steps && !window.marker ? Window{} : window;
}

std::string gpu_slug(const Trace& trace) {
  if (trace.captured.has(Activity::process) && !trace.captured.has(Activity::kernels)) {
    return k_no_gpu;
  }
  const std::string model = slug(trace.environment.gpu);
  return model.empty() ? k_unknown_gpu : model;
}

void require_same_gpu(const std::string& gpu, const Trace& trace) {
  // A light run has no work to tell which of its devices it used.
  const bool is_light = !trace.captured.has(Activity::kernels) && !trace.devices.empty();
  const auto is_that_model = [&](const Device& device) {
    return gpu.find(slug(device.name)) != std::string::npos;
  };
  if (gpu_slug(trace) == gpu || (is_light && std::ranges::any_of(trace.devices, is_that_model))) {
    return;
  }
  throw InvalidRun({fmt::format("this run is from {}, but the first is from {}",
                                is_light ? slug(trace.devices.front().name) : gpu_slug(trace), gpu),
                    "keep all runs on one GPU model; CUDA_VISIBLE_DEVICES selects a device"});
}

}  // namespace perfgate
