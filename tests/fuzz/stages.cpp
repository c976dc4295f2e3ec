#include "tests/fuzz/stages.hpp"

#include <array>

#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/validity.hpp"
#include "reporters/pages/report.hpp"
#include "reporters/reporter.hpp"
#include "reporters/stats/stats.hpp"

namespace perfgate::fuzz {

void measure(Trace trace) {
  trace.losses.clear();
  render_stats(trace, {.reports = {"all"}});

  const std::array<Scope, 2> scopes{{{Scope::Kind::kernel, "*"}, {Scope::Kind::range, "*"}}};
  const Window window = ranges_of(trace).empty() ? Window{} : Window{Window::Kind::nvtx, "*"};
  Measurement run;
  add_window(run, valid_window(trace, window), scopes);
}

WorkloadReport gate(const Measurement& baseline, const Measurement& current) {
  WorkloadReport workload = judge({}, {&baseline, current}, {.limits = count_limits({})});
  diagnose(workload, {&baseline, current});
  return workload;
}

void render(const Report& report) {
  render_console(report, Colour::off);
  for (const Reporter& reporter : file_reporters()) {
    reporter.render(report);
  }
}

}  // namespace perfgate::fuzz
