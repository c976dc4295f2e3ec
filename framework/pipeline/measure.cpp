#include "framework/pipeline/measure.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/gate/judge.hpp"
#include "framework/pipeline/counter_requests.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/system/secrets.hpp"
#include "framework/trace/validity.hpp"
#include "reporters/check_text.hpp"

namespace perfgate {
namespace {

Run empty_run(const Workload& workload) {
  using std::chrono::system_clock;
  const auto now = system_clock::now();
  Run run{.suite = workload.suite,
          .workload = workload.name,
          .gpu = workload.source == Source::host ? k_no_gpu : k_unknown_gpu,
          .suite_file = path_in_project(workload.place.file),
          .revision = git_revision(workload.folder),
          .source = std::string(k_source_names.of(workload.source)),
          .window = to_string(workload.window),
          .date = fmt::format("{:%FT%TZ}", fmt::gmtime(system_clock::to_time_t(now))),
          .millisecond =
              static_cast<int>(now.time_since_epoch() / std::chrono::milliseconds(1) % 1000)};
  run.counter_launches = counter_budgets(workload).empty() ? 0 : workload.counter_launches;
  for (const auto& [name, setting] : workload.env) {
    run.env[name] = setting.shown;
  }
  return run;
}

std::vector<Scope> scopes_of(const Workload& workload) {
  std::vector<Scope> scopes(workload.budgets.size());
  std::ranges::transform(workload.budgets, scopes.begin(), &Budget::scope);
  return scopes;
}

std::string run_step(RunKind kind, int number, const RunLimits& limits) {
  constexpr EnumNames<RunKind, 3> adjectives{{"", "light ", "counter "}};
  return fmt::format("{}run {} of {}{}", adjectives.of(kind), number,
                     limits.min == limits.max ? "" : "at most ", limits.max);
}

}  // namespace

Measurement::Measurement(const Workload& workload, const Path& out, const Progress& progress,
                         const std::string& side)
    : workload_(&workload),
      announce_([&workload, progress, side](std::string_view step) {
        progress(workload, fmt::format("{}{}{}", side, side.empty() ? "" : ", ", step));
      }),
      source_(workload, out, side, announce_),
      builder_(empty_run(workload), workload.window, scopes_of(workload),
               workload.source == Source::probe),
      run_(builder_.build()) {
  for (const Budget& budget : counter_budgets(workload)) {
    builder_.expect_counter(budget);
  }
  attempt([&] {
    if (workload.setup) {
      announce_("setup");
    }
    source_.prepare();
    for (int number = 1; workload.source != Source::traces && number <= workload.warmup; ++number) {
      announce_(fmt::format("warm-up {} of {}", number, workload.warmup));
      source_.warm_up(number);
    }
  });
}

void Measurement::take(RunKind kind) {
  // It would fail again, and the other side of a paired run may go on for many rounds.
  if (kind == RunKind::counters && counters_failed_) {
    return;
  }
  attempt([&] {
    const int number = run_.count(kind) + 1;
    announce_(run_step(kind, number, limits_for(kind, limits())));
    if (kind != RunKind::counters) {
      builder_.add(kind, source_.take(kind, number));
    } else if (const auto failure =
                   try_counters(request_for_budgets(*workload_), fmt::format("counters-{}", number),
                                [&](const Trace& trace) { builder_.add(kind, trace); })) {
      builder_.give_up_counters(*failure);
      counters_failed_ = true;
    }
    run_ = builder_.build();
  });
}

void Measurement::explain(const std::vector<std::string>& kernels) {
  if (!workload_->explain || workload_->source != Source::probe || kernels.empty()) {
    return;
  }
  attempt([&] {
    announce_("reading counters of " + counted(kernels.size(), "kernel"));
    const auto attach = [&](const Trace& trace) {
      const KernelCounters counters = counters_by_kernel(valid_window(trace, workload_->window));
      if (counters.empty()) {
        throw InvalidRun({"no launch could be profiled",
                          "kernels that run in CUDA graphs or wait for peers cannot be"});
      }
      attach_counters(run_, counters);
    };
    run_.why_unexplained =
        try_counters(request_to_explain(*workload_, kernels), "explain", attach).value_or("");
  });
}

std::optional<std::string> Measurement::try_counters(const CounterRequest& request,
                                                     const std::string& label,
                                                     const std::function<void(const Trace&)>& use) {
  try {
    use(source_.take_counters(request, label));
    return std::nullopt;
  } catch (const InvalidRun& invalid) {
    const Problem problem = source_.with_origin(invalid.problem());
    return fmt::format("{}; {} ({})", problem.cause, problem.remedy, problem.log);
  }
}

Run Measurement::finish() const {
  Run run = run_;
  run.discards = source_.discards();
  run.unfinished = source_.unfinished();
  run.tolerated = source_.tolerated();
  run.stopped_early =
      run.runs < limits().max || (run.light_runs > 0 && run.light_runs < limits().max);
  return run;
}

void Measurement::attempt(const std::function<void()>& step) {
  try {
    if (!failed()) {
      step();
    }
  } catch (const InvalidRun& invalid) {
    run_.problem = source_.with_origin(invalid.problem());
  } catch (const Error& error) {
    run_.problem = problem_from(error);
  } catch (const std::filesystem::filesystem_error& failure) {
    run_.problem = problem_from(error_from(failure));
  }
  if (run_.problem) {
    // It may quote an expanded command or path.
    const Secrets secrets;
    run_.problem->cause = secrets.masked(run_.problem->cause);
    run_.problem->remedy = secrets.masked(run_.problem->remedy);
  }
  check_interrupt();
}

Run measure_fully(const Workload& workload, const Path& out, const Progress& progress) {
  Measurement measurement(workload, out, progress);
  std::optional<RunKind> kind = RunKind::traced;
  while (kind && !measurement.failed()) {
    measurement.take(*kind);
    const Run& run = measurement.so_far();
    // The rest would be wasted on a run that cannot be blessed.
    if (vetted_for_blessing(run, workload).problem) {
      break;
    }
    // Held against itself, it has the checks that it will have as a baseline.
    kind = next_run(run, check_budgets(workload.budgets, &run, run, {}), measurement.limits(),
                    Stop::at_max);
  }
  if (!kind) {
    measurement.explain(heaviest_kernels(measurement.so_far()));
  }
  return vetted_for_blessing(measurement.finish(), workload);
}

Run vetted_for_blessing(Run run, const Workload& workload) {
  if (run.light_runs == 0) {
    for (Series& series : run.series) {
      series.light.reset();
    }
  }
  if (run.problem) {
    return run;
  }
  for (const Check& check : check_budgets(workload.budgets, nullptr, run, Policy{})) {
    if (check.budget.gate && check.verdict == Verdict::invalid) {
      const Place& place = check.budget.place;
      run.problem =
          Problem{fmt::format("{} was not measured: {}", check_name(check), check.note),
                  place.file.empty() ? "" : "mend or remove the budget at " + to_string(place)};
      break;
    }
  }
  return run;
}

}  // namespace perfgate
