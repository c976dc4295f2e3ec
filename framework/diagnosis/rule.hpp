#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/diagnosis/evidence.hpp"
#include "framework/diagnosis/ranking.hpp"

namespace perfgate::diagnosis {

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
  /// Its share, if `evidence` states that already. Else it is worked out from `time`, and stated.
  std::optional<double> share;
  bool likely = false;
  /// The rules whose findings it may have set off.
  std::vector<std::string_view> sets_off;

  /// How to find its lines in origin runs. Without one, none are looked for.
  std::optional<Ranking> ranking;
  /// Lines that it knows by itself, such as a function that was compiled again. They follow the
  /// ranked ones. Each needs a `summary`, and a file as the program named it.
  std::vector<Site> sites;
};

struct Rule {
  std::string_view name;
  std::string_view summary;
  /// The metrics whose checks it can explain even if it costs little time.
  std::vector<std::string_view> metrics;
  std::optional<Cause> (*find)(const Evidence&) = nullptr;
};

/// A source file each.
Rule implausible_gain();
Rule environment_changed();
Rule lost_graph();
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
      implausible_gain(), environment_changed(), lost_graph(),    data_loading_stall(),
      memory_growth(),    allocation_churn(),    extra_copy(),    pageable_copy(),
      added_sync(),       kernel_swap(),         more_launches(), slower_kernel(),
      lost_overlap(),     host_slowdown(),       unexplained()};
  return rules;
}

}  // namespace perfgate::diagnosis
