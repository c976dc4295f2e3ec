#include "framework/pipeline/collector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/diagnosis/bottleneck.hpp"
#include "framework/gate/schedule.hpp"
#include "framework/model/masking.hpp"
#include "framework/origins/changes.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/sources/sources.hpp"
#include "framework/sampling/counter_sample.hpp"
#include "framework/sampling/sampler.hpp"

namespace perfgate {
namespace {

std::string run_step(RunKind kind, int number, const RunLimits& limits) {
  constexpr EnumNames<RunKind, 4> adjectives{{"", "light ", "counter ", "origin "}};
  return fmt::format("{}run {} of {}{}", adjectives.of(kind), number,
                     limits.min == limits.max ? "" : "at most ", limits.max);
}

}  // namespace

std::string time_left(std::span<const RunOrder> orders, Nanos each, std::size_t added) {
  using namespace std::chrono_literals;
  const std::size_t expected = worth_taking(orders, 0);
  const Nanos left = each * (added + (expected > 0 ? expected : orders.size()));
  if (left < 3s) {
    return "";
  }
  return fmt::format(
      "; {} {} left", expected > 0 ? "about" : "up to",
      left < 100s ? fmt::format("{} s", left / 1s) : fmt::format("{} min", (left + 30s) / 1min));
}

Announce announcer(const Progress& progress, const Workload& workload, const std::string& side) {
  return [&workload, progress, side](std::string_view step) {
    progress(workload, fmt::format("{}{}{}", side, side.empty() ? "" : ", ", step));
  };
}

Collector::Collector(const Workload& workload, std::unique_ptr<SampleSource> source,
                     Announce announce)
    : workload_(&workload),
      source_(std::move(source)),
      announce_(std::move(announce)),
      builder_(counter_budgets(workload), module_budgets(workload)) {
  attempt([&] {
    source_->set_up();
    source_->warm_up();
  });
}

Collector::Collector(const Workload& workload, const Path& out, const Progress& progress,
                     const std::string& side)
    : Collector(workload, source_for({workload, out, side, announcer(progress, workload, side)}),
                announcer(progress, workload, side)) {}

void Collector::follow(const std::optional<StepMarker>& marker) {
  if (marker) {
    source_->follow(*marker);
  }
}

std::vector<RunKind> Collector::take_ahead(std::span<const RunOrder> wanted, Collector* partner) {
  std::vector<RunKind> kinds;
  attempt([&] {
    const auto announce = [&](std::string_view what, const BatchSize& size) {
      rounds_ += size.rounds;
      announce_(std::string(what) + time_left(wanted, size.each, size.added_rounds));
    };
    kinds = source_->take_ahead(wanted, partner != nullptr ? partner->source_.get() : nullptr,
                                announce);
  });
  expect_batch(kinds);
  if (partner != nullptr) {
    partner->expect_batch(kinds);
  }
  return kinds;
}

void Collector::expect_batch(std::span<const RunKind> kinds) {
  ahead_ = kinds.size();
  for (const RunKind kind : kinds) {
    runs_before_[kind] = measurement_.count(kind);
  }
}

void Collector::take(RunKind kind, std::string_view left) {
  // It would fail again, and the other side of a paired run may go on for many rounds.
  if (builder_.gave_up(kind)) {
    return;
  }
  const auto began = std::chrono::steady_clock::now();
  const bool is_ready = ahead_ > 0;
  attempt([&] {
    const int number = measurement_.count(kind) + 1;
    if (is_ready) {
      --ahead_;
    } else {
      ++rounds_;
      runs_before_[kind] = number - 1;
      announce_(run_step(kind, number, limits_for(kind, limits())).append(left));
    }
    const auto add = [&] { builder_.add(kind, source_->take(kind, number)); };
    if (kind == RunKind::counters || kind == RunKind::origins) {
      builder_.give_up(kind, try_run(add));
    } else {
      add();
    }
    rebuild();
  });
  last_run_time_ = is_ready ? last_run_time_ : std::chrono::steady_clock::now() - began;
}

void Collector::rebuild() {
  measurement_ = builder_.build();
  const int light_runs = measurement_.light_runs;
  measurement_.stopped_early =
      measurement_.runs < limits().max || (light_runs > 0 && light_runs < limits().max);
  for (const auto& [kind, before] : runs_before_) {
    const int due = std::max(before + 1, limits_for(kind, limits()).min);
    if (measurement_.count(kind) > due) {
      measurement_.spared_looks[kind] = measurement_.count(kind) - due;
    }
  }
}

void Collector::explain(const std::vector<std::string>& kernels) {
  if (!workload_->explain || workload_->source != Source::probe || kernels.empty()) {
    return;
  }
  attempt([&] {
    announce_("reading counters of " + counted(kernels.size(), "kernel"));
    measurement_.why_unexplained = try_run([&] {
      const Sample counters = source_->explain({.counters = diagnosis::explaining_counters(),
                                                .kernels = kernels,
                                                .window = workload_->window,
                                                .launches = workload_->counter_launches});
      if (counters.subjects.empty()) {
        throw InvalidRun({"no launch could be profiled",
                          "kernels that run in CUDA graphs or wait for peers cannot be"});
      }
      attach_counters(measurement_, counters);
    });
  });
}

void Collector::forgo_origin_run() {
  if (workload_->locate && !measurement_.origins && measurement_.why_no_origins.empty()) {
    measurement_.why_no_origins = "--max-time left no time for an origin run";
  }
}

void Collector::locate(const Measurement* baseline) {
  if (!workload_->locate || failed()) {
    return;
  }
  std::optional<Origins>& origins = measurement_.origins;
  std::string& why = measurement_.why_no_origins;
  // Not through `attempt`, since what disturbs this run says nothing of those that were judged.
  try {
    if (!origins && why.empty()) {
      why = try_run([&] { origins = source_->locate(); });
      measurement_.origin_runs += origins ? 1 : 0;
    }
  } catch (const Error& error) {
    why = error.cause();
  } catch (const std::filesystem::filesystem_error& failure) {
    why = error_from(failure).cause();
  }
  const Secrets secrets = secrets_of(*workload_);
  why = without_home_folders(secrets.masked(why));
  check_signals();
  if (origins && baseline != nullptr && baseline->origins) {
    SourceTree tree(workload_->cwd, secrets);
    mark_changes(*origins, *baseline, tree);
  }
}

std::string Collector::try_run(const std::function<void()>& step) const {
  try {
    step();
    return "";
  } catch (const InvalidRun& invalid) {
    const Problem problem = source_->with_origin(invalid.problem());
    return problem.cause + (problem.remedy.empty() ? "" : "; " + problem.remedy) +
           (problem.log.empty() ? "" : " (" + problem.log + ")");
  }
}

void Collector::attempt(const std::function<void()>& step) {
  std::optional<Problem>& problem = measurement_.problem;
  try {
    if (!problem) {
      step();
    }
  } catch (const OutOfTime& late) {
    run_out_of_time();
    problem = measurement_.runs == 0 ? std::optional(late.problem()) : std::nullopt;
  } catch (const InvalidRun& invalid) {
    problem = source_->with_origin(invalid.problem());
  } catch (const Error& error) {
    problem = problem_from(error);
  } catch (const std::filesystem::filesystem_error& failure) {
    problem = problem_from(error_from(failure));
  }
  if (problem) {
    // It may quote an expanded command or path.
    mask_secrets(*problem, Secrets());
  }
  static_cast<Provenance&>(measurement_) = source_->provenance();
  check_signals();
}

}  // namespace perfgate
