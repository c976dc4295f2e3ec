#include "framework/diagnosis/bottleneck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/diagnosis/phrases.hpp"
#include "framework/metrics/counters.hpp"

namespace perfgate::diagnosis {
namespace {

// How busy each unit was, in percent of the kernel's duration.
constexpr auto k_issue_load = "smsp__inst_executed.avg.pct_of_peak_sustained_elapsed";
constexpr auto k_conflict_load =
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.avg.pct_of_peak_sustained_elapsed";
constexpr auto k_l1_load = "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed";
constexpr auto k_l2_load = "lts__t_sectors.avg.pct_of_peak_sustained_elapsed";
constexpr auto k_dram_load = "dram__bytes.avg.pct_of_peak_sustained_elapsed";

/// Smaller moves of a counter are not told apart from none.
constexpr double k_least_move = 0.05;
/// Of the added time, for a counter to be named.
constexpr double k_least_part = 0.25;

/// Work that a kernel can have more of.
struct Suspect {
  const char* counter;
  /// The units that it keeps busy.
  std::vector<const char*> loads;
  /// A ratio whose fall would be the reason for that work, or null.
  const char* efficiency;
  const char* next_step;
};

/// One that the next follows from comes before it.
const std::vector<Suspect>& suspects() {
  static const std::vector<Suspect> all{
      {"gld_transactions",
       {k_l1_load, k_l2_load, k_dram_load},
       "gld_efficiency",
       "Its loads are no longer coalesced: have neighbouring threads read neighbouring addresses."},
      {"gst_transactions",
       {k_l1_load, k_l2_load, k_dram_load},
       "gst_efficiency",
       "Its stores are no longer coalesced: have neighbouring threads write neighbouring "
       "addresses."},
      {"dram_bytes",
       {k_dram_load},
       nullptr,
       "Look for wider data types, spilled registers, or data that no longer stays in the cache."},
      {"shared_bank_conflicts",
       {k_conflict_load},
       nullptr,
       "Pad or reorder its shared arrays, so that the threads of a warp use different banks."},
      {"instructions",
       {k_issue_load},
       nullptr,
       "Look for added arithmetic, such as integer division, and for warps in which few threads "
       "work."},
  };
  return all;
}

/// Ratios whose fall slows a kernel without more work, each with its next step.
constexpr std::array<std::pair<const char*, const char*>, 2> k_shortfalls{{
    {"tensor_core_utilization",
     "Check the data types, sizes and alignment that tensor cores need."},
    {"achieved_occupancy",
     "Fewer warps hide its latency: check its block size, registers and shared memory."},
}};

class Counters {
 public:
  explicit Counters(const KernelMove& kernel) : pair_(kernel.pair) {}

  bool has(const char* name) const {
    return !pair_.baseline->samples(name).empty() && !pair_.current->samples(name).empty();
  }

  /// The part of its present value that is new; zero unless it clearly rose.
  double new_part(const char* name) const {
    const bool rose = has(name) && is(name) > (1 + k_least_move) * was(name);
    return rose ? 1 - was(name) / is(name) : 0;
  }

  /// The part of its old value that is gone; zero unless it clearly fell.
  double lost_part(const char* name) const {
    const bool fell = has(name) && is(name) < (1 - k_least_move) * was(name);
    return fell ? 1 - is(name) / was(name) : 0;
  }

  /// The share of the kernel's present time that the suspect's new work takes.
  double cost_of(const Suspect& suspect) const {
    if (suspect.efficiency != nullptr && lost_part(suspect.efficiency) == 0) {
      return 0;
    }
    double load = 0;
    for (const char* name : suspect.loads) {
      load = std::max(load, has(name) ? is(name) / 100 : 0);
    }
    return load * new_part(suspect.counter);
  }

  /// "instructions went from 100 to 180 (1.8 times)".
  std::string move_of(const char* name) const {
    const Unit unit = find_counter(name)->unit;
    const auto show = [&](double value) {
      return format_value(unit == Unit::count ? std::round(value) : value, unit);
    };
    const double before = was(name);
    const double after = is(name);
    return fmt::format(
        "{} went from {} to {}{}", name, show(before), show(after),
        unit == Unit::fraction || before < 1 ? "" : fmt::format(" ({:.1f} times)", after / before));
  }

 private:
  double was(const char* name) const { return pair_.baseline->samples(name).front(); }
  double is(const char* name) const { return pair_.current->samples(name).front(); }

  Pair pair_;
};

}  // namespace

std::vector<std::string> explaining_counters() {
  std::vector<std::string> names;
  for (const Suspect& suspect : suspects()) {
    names.emplace_back(suspect.counter);
    names.insert(names.end(), suspect.loads.begin(), suspect.loads.end());
    if (suspect.efficiency != nullptr) {
      names.emplace_back(suspect.efficiency);
    }
  }
  for (const auto& [name, next_step] : k_shortfalls) {
    names.emplace_back(name);
  }
  return resolve_counters(names);
}

bool can_explain(const Record& kernel) {
  return !kernel.samples(k_issue_load).empty();
}

std::optional<Bottleneck> find_bottleneck(const KernelMove& kernel) {
  const Counters counters(kernel);
  if (!can_explain(*kernel.pair.baseline) || !can_explain(*kernel.pair.current)) {
    return std::nullopt;
  }
  const double added = kernel.slowdown() / kernel.time.after;
  const Suspect& main = *std::ranges::max_element(
      suspects(), {}, [&](const Suspect& one) { return counters.cost_of(one); });
  if (counters.cost_of(main) >= k_least_part * added) {
    const std::string reason =
        main.efficiency != nullptr ? counters.move_of(main.efficiency) + ", so " : "";
    return Bottleneck{
        fmt::format("In a launch, {}{}, which takes {} of the added time.", reason,
                    counters.move_of(main.counter), percent_text(counters.cost_of(main) / added)),
        main.next_step};
  }
  for (const auto& [name, next_step] : k_shortfalls) {
    if (counters.lost_part(name) >= added / 2) {
      return Bottleneck{fmt::format("Its {}.", counters.move_of(name)), next_step};
    }
  }
  return Bottleneck{
      "Its instructions, memory traffic, bank conflicts and occupancy do not account for that."};
}

}  // namespace perfgate::diagnosis
