#include "framework/metrics/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr std::string_view k_duration = "gpu__time_duration.sum";
constexpr std::string_view k_load_sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum";
constexpr std::string_view k_store_sectors = "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum";
constexpr std::string_view k_cache_sectors = "l1tex__t_sectors.sum";
constexpr double k_sector_bytes = 32;

constexpr Counter exact_sum(std::string_view name, std::string_view summary,
                            std::string_view part) {
  return {.name = name, .summary = summary, .part = part, .noise = Noise::exact};
}

// Perfworks has most of these ratios ready made, but only their parts can be summed over launches.
constexpr auto k_counters = std::to_array<Counter>({
    exact_sum("instructions", "Warp instructions executed", "smsp__inst_executed.sum"),
    {"shared_bank_conflicts", "Extra passes over shared memory that bank conflicts cost",
     Unit::count, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum"},
    {"dram_bytes", "Bytes read from and written to device memory", Unit::bytes, "dram__bytes.sum"},
    {"tensor_core_utilization", "Share of active cycles in which tensor cores worked",
     Unit::fraction, "sm__pipe_tensor_cycles_active.sum",
     "sm__pipe_tensor_cycles_active.sum.peak_sustained_active"},
    {"achieved_occupancy", "Active warps as a share of the most possible", Unit::fraction,
     "sm__warps_active.sum", "sm__warps_active.sum.peak_sustained_active"},
    {"gld_throughput", "Global loads, in whole sectors", Unit::bytes_per_second, k_load_sectors,
     k_duration, k_sector_bytes * 1e9},
    {"gst_throughput", "Global stores, in whole sectors", Unit::bytes_per_second, k_store_sectors,
     k_duration, k_sector_bytes * 1e9},
    {"gld_efficiency", "Share of the bytes of global loads that were asked for", Unit::fraction,
     "smsp__sass_data_bytes_mem_global_op_ld.sum", k_load_sectors, 1 / k_sector_bytes},
    {"gst_efficiency", "Share of the bytes of global stores that were asked for", Unit::fraction,
     "smsp__sass_data_bytes_mem_global_op_st.sum", k_store_sectors, 1 / k_sector_bytes},
    exact_sum("gld_transactions", "32-byte sectors of global loads", k_load_sectors),
    exact_sum("gst_transactions", "32-byte sectors of global stores", k_store_sectors),
    {"gld_transactions_per_request", "Sectors for each global load of a warp", Unit::number,
     k_load_sectors, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {"gst_transactions_per_request", "Sectors for each global store of a warp", Unit::number,
     k_store_sectors, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {"branch_efficiency", "Share of branches that a warp took as one", Unit::fraction,
     "smsp__sass_branch_targets_threads_uniform.sum", "smsp__sass_branch_targets.sum"},
    {"shared_store_transactions_per_request", "Passes over shared memory for each store of a warp",
     Unit::number, "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
     "smsp__inst_executed_op_shared_st.sum"},
    {"tex_cache_hit_rate", "Share of sectors found in the L1 and texture cache", Unit::fraction,
     "l1tex__t_sectors_lookup_hit.sum", k_cache_sectors},
    {"tex_cache_transactions", "Sectors looked up in the L1 and texture cache", Unit::count,
     k_cache_sectors},
});

/// "unit__counter.rollup", perhaps with more endings.
bool is_perfworks_name(std::string_view name) {
  return glob_match("?*__?*.?*", name) &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string_view::npos;
}

void add_once(std::vector<std::string>& names, std::string_view name) {
  if (!name.empty() && std::ranges::count(names, name) == 0) {
    names.emplace_back(name);
  }
}

}  // namespace

Metric Counter::metric() const {
  return {.name = name,
          .summary = summary,
          .unit = unit,
          .noise = noise,
          .reach = Reach::kernels,
          .needs = {Activity::counters},
          .is_level = !is_sum()};
}

std::span<const Counter> all_counters() {
  return k_counters;
}

std::optional<Counter> find_counter(std::string_view name) {
  if (const auto* ours = std::ranges::find(k_counters, name, &Counter::name);
      ours != k_counters.end()) {
    return *ours;
  }
  if (!is_perfworks_name(name)) {
    return std::nullopt;
  }
  const std::string_view ending = name.substr(name.find('.'));
  const bool adds_up = ending == ".sum" || ending == ".avg" || ending == ".min" || ending == ".max";
  return Counter{.name = name,
                 .unit = Unit::number,
                 .part = name,
                 .per = adds_up ? "" : k_duration,
                 .is_averaged = !adds_up};
}

std::vector<std::string> resolve_counters(std::span<const std::string> names) {
  std::vector<std::string_view> ours(k_counters.size());
  std::ranges::transform(k_counters, ours.begin(), &Counter::name);
  std::vector<std::string> resolved;
  for (const std::string& name : names) {
    if (name == "all") {
      std::ranges::for_each(ours, [&](std::string_view one) { add_once(resolved, one); });
    } else if (find_counter(name)) {
      add_once(resolved, name);
    } else {
      throw Error("", fmt::format("unknown counter '{}'", name),
                  name.find("__") == std::string::npos
                      ? suggest(name, ours)
                      : "a Perfworks name needs an ending such as .sum");
    }
  }
  return resolved;
}

std::vector<std::string> parts_of(std::span<const std::string> counters) {
  std::vector<std::string> parts;
  for (const std::string& name : counters) {
    const Counter counter = find_counter(name).value();
    add_once(parts, counter.part);
    add_once(parts, counter.per);
  }
  return parts;
}

}  // namespace perfgate
