#include "framework/pipeline/profile.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "framework/base/text.hpp"
#include "framework/cli/commands.hpp"
#include "framework/cli/common_flags.hpp"
#include "framework/cli/console.hpp"
#include "framework/metrics/counters.hpp"
#include "framework/model/report.hpp"
#include "framework/runner/installation.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "reporters/stats/stats.hpp"

namespace perfgate::cli {
namespace {

constexpr auto k_traceable =
    std::to_array<std::string_view>({"cuda", "nvtx", "osrt", "nvml", "stacks"});

struct ProfileFlags {
  std::string output;
  std::string trace = "cuda,nvtx";
  std::optional<std::string> period;
  bool stats = false;
  std::string format = "table";
  WindowFlags window;
  std::optional<std::string> metrics;
  std::vector<std::string> kernels;
  int launches = CounterRequest::k_usual_launches;
};

Capture counter_capture(const ProfileFlags& flags) {
  if (!built_with_cuda()) {
    throw Error("--metrics", "this perfgate was built without a CUDA toolkit",
                "build it again where CUPTI's headers are installed");
  }
  auto counters =
      at_place("--metrics", [&] { return resolve_counters(comma_list(*flags.metrics)); });
  if (counters.empty()) {
    throw Error("--metrics", "the list is empty",
                "'perfgate list' shows the counters, and 'all' is all of them");
  }
  return {.counters = CounterRequest{.counters = std::move(counters),
                                     .kernels = flags.kernels,
                                     .window = flags.window.window(),
                                     .launches = flags.launches}};
}

Capture capture_for(const ProfileFlags& flags) {
  std::vector<std::string> chosen = comma_list(flags.trace);
  for (const std::string& name : chosen) {
    if (std::ranges::count(k_traceable, name) == 0) {
      throw Error("--trace", fmt::format("cannot trace '{}'", name), suggest(name, k_traceable));
    }
  }
  // Alone, it adds to the usual ones, since without calls it has little to give stacks to.
  if (chosen == std::vector<std::string>{"stacks"}) {
    chosen.emplace_back("cuda");
  }
  const auto has = [&](std::string_view name) { return std::ranges::count(chosen, name) > 0; };
  if (has("cuda") && !built_with_cuda()) {
    warn("this perfgate was built without a CUDA toolkit and records no GPU work", "");
  }
  const Nanos period = time_of("--sample-period", flags.period.value_or("50ms"), "20ms");
  if (flags.period && !has("nvml")) {
    throw Error("--sample-period", "only nvml is sampled, and it is not traced",
                fmt::format("add it: --trace {},nvml", flags.trace));
  }
  return {.cuda = has("cuda") && built_with_cuda() ? Capture::Cuda::all : Capture::Cuda::none,
          .ranges = has("nvtx") || has("stacks"),
          .os_calls = has("osrt"),
          .stacks = has("stacks"),
          .sample_period = has("nvml") ? std::optional(period) : std::nullopt};
}

/// Whether counters were asked for and none came.
bool lacks_counters(const Trace& trace) {
  return trace.captured.has(Activity::counters) &&
         std::ranges::all_of(trace.counting.launches,
                             [](const CountedLaunch& launch) { return launch.values.empty(); });
}

void warn_of_gaps(const Trace& trace, const Capture& capture) {
  warn_of_losses(trace);
  if (lacks_counters(trace) && trace.losses.empty()) {
    warn("no launch was profiled",
         "check --window and --kernels; kernels that run in CUDA graphs or wait for peers cannot "
         "be");
  }
  if (capture.os_calls && !trace.captured.has(Activity::os_calls)) {
    warn("no OS call was recorded",
         "calls under 1 µs are left out, as are all of a statically linked or setuid program");
  }
  for (const auto& [activity, cause] : trace.blind_spots) {
    if (activity == Activity::stacks) {
      warn(cause, "");
    }
  }
  if (capture.sample_period && !trace.captured.has(Activity::device_samples)) {
    warn("no device was sampled", "check that nvidia-smi lists the GPU");
  }
}

/// The program's own status, as a shell would give it. Only a success can be overruled.
int profile_status(const Recording& recording) {
  const Exit& exit = recording.exit;
  if (!exit.succeeded()) {
    return exit.ending == Exit::Ending::exited ? exit.code : 128 + exit.code;
  }
  const std::vector<Problem>& losses = recording.trace.losses;
  if (std::ranges::any_of(losses, &Problem::bad_input)) {
    return static_cast<int>(ExitCode::bad_input);
  }
  return static_cast<int>(losses.empty() && !lacks_counters(recording.trace) ? ExitCode::passed
                                                                             : ExitCode::invalid);
}

int record_profile(const ProfileFlags& flags, const Program& program) {
  if (flags.output.empty() && !flags.stats && !flags.metrics) {
    throw Error("", "the trace would go nowhere", "add -o TRACE to save it, or --stats to see it");
  }
  if (flags.output == "-") {
    throw Error("--output", "standard output belongs to the program", "name a file");
  }
  const Capture capture = flags.metrics ? counter_capture(flags) : capture_for(flags);
  const StatsRequest tables{
      .reports = flags.stats ? std::vector<std::string>() : std::vector<std::string>{"counters"},
      .window = flags.window.window(),
      .format = choice_of("--format", flags.format, k_stats_format_names),
      .colour = stdout_colour()};
  const bool for_people = tables.format == StatsFormat::table;
  defer_interrupts();
  const auto output = flags.output.empty() ? std::nullopt : std::optional<Path>(flags.output);
  const Recording recording =
      profile(program, capture, output, for_people ? Stdout::shared : Stdout::ours);
  const Trace& trace = recording.trace;
  warn_of_gaps(trace, capture);
  if (output) {
    const bool on_gpu = !trace.environment.cuda.empty();
    say(fmt::format("wrote {} ({}, {})", flags.output,
                    on_gpu
                        ? counted(trace.kernels.size() + trace.counting.launches.size(), "kernel")
                        : "no CUDA",
                    counted(std::ranges::distance(ranges_of(trace)), "range")));
  }
  if (flags.stats || (flags.metrics && !lacks_counters(trace))) {
    print((for_people ? "\n" : "") + render_stats(trace, tables));
  }
  check_interrupt();
  return profile_status(recording);
}

constexpr std::string_view k_profile_details = R"(
Give at least one of `-o`, `--stats` and `--metrics`. `--trace` chooses what is recorded:

- `cuda` is kernels, copies, memory and every runtime call. It needs a GPU.
- `nvtx` is NVTX ranges and marks.
- `stacks` is the source lines, modules and operators of each call, and samples of Python's
  threads. On its own it means `cuda,nvtx,stacks`.
- `osrt` is blocking OS calls of 1 µs or more: files, `poll`, `ioctl`, `mmap`, sockets, `fork`,
  waits, locks and sleeps. It does not see those that the C library makes internally, or any of
  a static or setuid program.
- `nvml` is the whole GPU's utilisation, memory, clocks, power, temperature and throttle
  reasons.

The program keeps its input and output, which is not masked, and `profile` exits with its
status, or with 128 plus its signal. A program that cannot start gives 2, and one that loses
records gives 3. The trace of such a run is saved and can be read, but never passes a gate.

`--metrics` takes counters from `perfgate list`, Perfworks names, or `all`, and prints them for
a mean launch of each kernel. In CSV and JSON, the program's own output then goes to standard
error. It exits with 3 if nothing could be profiled, and with 2 if the GPU lacks a counter.
)";

}  // namespace

Action define_profile(CLI::App& app) {
  add_details(app, k_profile_details);
  const auto flags = std::make_shared<ProfileFlags>();
  add_path_flag(app, "-o,--output", "TRACE", flags->output, "The trace to write");
  CLI::Option* trace =
      offer_list(app.add_option("--trace", flags->trace,
                                "Any of cuda, nvtx, osrt, nvml, stacks (default: cuda,nvtx)"),
                 k_traceable);
  CLI::Option* period =
      app.add_option("--sample-period", flags->period, "How often nvml samples (default: 50ms)")
          ->type_name("TIME");
  app.add_flag("--stats", flags->stats, "Print the summary tables when the program ends");
  offer_choices(app.add_option("--format", flags->format, "Of the tables (default: table)"),
                k_stats_format_names.all);
  flags->window.add_to(app);
  std::vector<std::string_view> counters = names_of(all_counters());
  counters.emplace_back("all");
  CLI::Option* metrics =
      app.add_option("--metrics", flags->metrics,
                     "Read these hardware counters instead of times, and print them")
          ->excludes(trace, period);
  offer_list(metrics, counters);
  app.add_option("--kernels", flags->kernels, "Read counters only for the kernels that match")
      ->type_name("GLOB")
      ->allow_extra_args(false)
      ->needs(metrics);
  app.add_option("--launches", flags->launches,
                 "Profile this many launches of each kernel and shape (default: 3)")
      ->type_name("N")
      ->check(CLI::Range(1, CounterRequest::k_max_launches).description(""))
      ->needs(metrics);
  return [flags](const Program& program) { return record_profile(*flags, program); };
}

}  // namespace perfgate::cli
