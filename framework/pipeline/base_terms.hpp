#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "framework/baseline/store.hpp"
#include "framework/model/report.hpp"
#include "framework/pipeline/paired/base_tree.hpp"
#include "framework/pipeline/selection.hpp"

namespace perfgate {

/// The baselines and budgets of the base branch, which keep a change from loosening its own gate.
class BaseTerms {
 public:
  /// If the changes are `accepted`, the head's own count, and the report only says how they differ.
  BaseTerms(const std::string& ref, bool accepted, const std::vector<Workload>& workloads,
            const BaselineStore& own);

  /// `head` under the budgets and numbers of runs that count, even if it was moved or renamed.
  Workload binding(Workload head);

  /// Where to look for the baseline of a workload that `binding` gave, in order.
  std::vector<BaselineStore> stores_for(const Workload& workload) const;

  /// Which terms count, in words that are the same on every machine.
  std::string identity() const;

  /// Adds to the report on `measurement` what the change does to the terms of its gate.
  void annotate(WorkloadReport& report, const Measurement& measurement) const;

 private:
  /// Of one workload.
  struct Terms {
    std::vector<std::string> notes;
    /// The base's, under the names that the workload has there.
    BaselineStore store;
    bool only_base_store = false;
  };

  void note_baseline(WorkloadReport& report, const Measurement& measurement) const;
  std::string which_count() const;

  BaseTree tree_;
  bool accepted_;
  BaselineStore own_;
  BaselineStore base_;
  std::set<std::string> suites_seen_;
  std::map<Title, Terms> terms_;
};

}  // namespace perfgate
