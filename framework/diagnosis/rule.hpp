#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/diagnosis/evidence.hpp"
#include "framework/diagnosis/ranking.hpp"

namespace perfgate::diagnosis {

/// How a cause is tied to the slowdown.
enum class Standing {
  /// By a time of its own.
  measured,
  /// Only through what it sets off. It takes those findings in, and has the time of the largest.
  behind_symptoms,
  /// By nothing but having changed. Each finding that it may have set off names it, by its
  /// `as_symptom`, as a possible reason.
  suspect,
  /// By there being no other cause that matters.
  by_elimination,
};

/// What one rule sees, before it is weighed against the others.
struct Cause {
  /// Sentences. The headline holds no name from the workload.
  std::string headline;
  std::vector<std::string> evidence;
  std::string next_step;
  /// A phrase for when it is only a symptom: "300 more syncs".
  std::string as_symptom;

  /// The most of the added time that it can account for.
  double time = 0;
  /// Whether that time took the place of waiting, so that it is no share of a longer window.
  bool is_absorbed = false;
  /// Whether it is from the checks, and not from traced runs, whose noise may hide it.
  bool is_timed_by_checks = false;
  /// A share that `evidence` states. That of the whole slowdown is added unless it is much the
  /// same.
  std::optional<double> share;
  bool likely = false;
  /// The rules whose findings it may have set off.
  std::vector<std::string_view> sets_off;
  Standing standing = Standing::measured;

  /// How to find its lines in origin runs. Without one, none are looked for.
  std::optional<Ranking> ranking;
  /// Lines that it knows by itself, such as a function that was compiled again. They follow the
  /// ranked ones. Each needs a `summary`, and a file as the program named it.
  std::vector<Site> sites;
};

struct Rule {
  std::string_view name;
  std::string_view summary;
  /// A paragraph of Markdown for `perfgate list NAME` and the manual.
  std::string_view details;
  /// The metrics whose checks it can explain even if it costs little time.
  std::vector<std::string_view> metrics;
  std::optional<Cause> (*find)(const Evidence&) = nullptr;
};

/// A source file each.
Rule implausible_gain();
Rule environment_changed();
Rule setting_changed();
Rule library_changed();
Rule recompilation();
Rule graph_break();
Rule autotuning();
Rule blocking_io();
Rule garbage_collection();
Rule serialised_launches();
Rule page_migration();
Rule attention_fallback();
Rule larger_shapes();
Rule layout_conversion();
Rule lost_graph();
Rule straggler();
Rule data_loading_stall();
Rule memory_growth();
Rule allocation_churn();
Rule extra_copy();
Rule pageable_copy();
Rule added_sync();
Rule kernel_swap();
Rule more_launches();
Rule slower_kernel();
Rule lost_overlap();
Rule host_slowdown();
/// It stands in where no other explains an alarm.
Rule unexplained();

/// Causes come before their usual symptoms, which decides between two that explain the same.
inline std::span<const Rule> all_rules() {
  static const std::vector<Rule> rules{
      implausible_gain(),    recompilation(),      autotuning(),     blocking_io(),
      serialised_launches(), setting_changed(),    graph_break(),    environment_changed(),
      library_changed(),     garbage_collection(), page_migration(), lost_graph(),
      attention_fallback(),  larger_shapes(),      straggler(),      data_loading_stall(),
      memory_growth(),       allocation_churn(),   extra_copy(),     pageable_copy(),
      added_sync(),          layout_conversion(),  kernel_swap(),    more_launches(),
      slower_kernel(),       lost_overlap(),       host_slowdown(),  unexplained()};
  return rules;
}

}  // namespace perfgate::diagnosis
