#include "reporters/stats/reports.hpp"

#include <algorithm>
#include <array>

#include "framework/trace/test_cases.hpp"
#include "reporters/stats/stats.hpp"

namespace perfgate {
namespace {

template <Activity... Needed>
bool has_captured(const Trace& trace) {
  return trace.captured.covers({Needed...});
}

bool has_more_than_benchmarks(const Trace& trace) {
  return !Activities{Activity::benchmarks}.covers(trace.captured);
}

bool has_benchmarks(const Trace& trace) {
  return trace.captured.has(Activity::benchmarks) || !benchmark_cases(trace).empty();
}

bool names_kernels(const Trace& trace) {
  return tables::times_kernels(trace) || trace.captured.has(Activity::counters);
}

bool has_ranges(const Trace& trace) {
  return trace.captured.has(Activity::ranges) || trace.tallies.ranges.size() > 1;
}

bool has_several_ranks(const Trace& trace) {
  const auto has_rank = [](const Process& process) { return process.rank.has_value(); };
  return trace.captured.has(Activity::kernels) &&
         std::ranges::count_if(trace.processes, has_rank) > 1;
}

constexpr std::string_view k_record_cuda = "record with `perfgate profile --trace cuda`";

template <Activity... Needed>
constexpr StatsReport::Needs k_cuda{has_captured<Needed...>, k_record_cuda};

constexpr StatsReport::Needs k_kernel_times{tables::times_kernels, k_record_cuda};

constexpr StatsReport::Needs k_stacks{has_captured<Activity::stacks>,
                                      "record with `perfgate profile --trace stacks`"};

}  // namespace

std::span<const StatsReport> all_stats_reports() {
  using namespace tables;
  using Needs = StatsReport::Needs;
  static constexpr auto reports = std::to_array<StatsReport>({
      {"metrics", "The metrics that budgets can limit", metrics_table,
       Needs{has_more_than_benchmarks, "record with `perfgate profile`"}},
      {"steps", "The steps that were found, and how", steps_table,
       Needs{has_more_than_benchmarks, "record with `perfgate profile`"}, /*by_default=*/false},
      {"devices", "Busy and idle time of each device that did work", devices_table,
       k_cuda<Activity::kernels>},
      {"ranks", "The main figures of each rank of a distributed job", ranks_table,
       Needs{has_several_ranks,
             "record torchrun or mpirun with `perfgate profile`, or give a PyTorch trace for each "
             "rank"}},
      {"kernels", "Kernel time by full name", kernels_table, Needs{names_kernels, k_record_cuda}},
      {"kernels_by_shape", "Kernel time by name, grid and block", shapes_table, k_kernel_times,
       /*by_default=*/false},
      {"classes", "Kernel time by kind of work, inferred from kernel names", classes_table,
       k_kernel_times},
      {"libraries", "cuBLAS and cuDNN time by family, inferred from kernel names", libraries_table,
       k_kernel_times},
      {"copy_time", "Time in copies and memsets, by direction and host memory", copy_time_table,
       k_cuda<Activity::copies>},
      {"copy_size", "Bytes in copies and memsets, by direction and host memory", copy_size_table,
       k_cuda<Activity::copies>},
      {"api", "Time in CUDA runtime and driver calls", api_table, k_cuda<Activity::calls>},
      {"os", "Time in blocking OS calls", os_table,
       Needs{has_captured<Activity::os_calls>, "record with `perfgate profile --trace osrt`"}},
      {"ranges", "NVTX ranges, with the GPU work launched in each", ranges_table,
       Needs{has_ranges, "record with `perfgate profile --trace cuda,nvtx`"}},
      {"sites", "GPU and host time by source line", sites_table, k_stacks},
      {"modules", "GPU and host time by PyTorch module", modules_table, k_stacks},
      {"idle", "Idle time by what the launching threads were doing, and by range", idle_table,
       k_cuda<Activity::kernels, Activity::copies>},
      {"gaps", "Each device's idle gaps by size, and the longest with what surrounds them",
       gaps_table, k_cuda<Activity::kernels, Activity::copies>},
      {"samples", "Utilisation, memory, clocks, power, temperature and throttle reasons",
       samples_table,
       Needs{has_captured<Activity::device_samples>,
             "record with `perfgate profile --trace nvml`"}},
      {"counters", "Hardware counters of each kernel", counters_table,
       Needs{has_captured<Activity::counters>,
             "record with `perfgate profile --metrics LIST`, or give the CSV of ncu or nvprof"}},
      {"benchmarks", "Results of Google Benchmark, NVBench, pytest-benchmark and do_bench",
       benchmarks_table,
       Needs{has_benchmarks,
             "give the JSON that Google Benchmark writes with --benchmark_out, NVBench with "
             "--json, or pytest with --benchmark-json"}},
  });
  return reports;
}

}  // namespace perfgate
