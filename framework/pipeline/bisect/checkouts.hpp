#pragma once

#include <list>
#include <span>
#include <string>

#include "framework/pipeline/gated.hpp"
#include "framework/pipeline/paired/base_tree.hpp"

namespace perfgate {

/// Paired runs of any two commits, each in a worktree of its own. The last few are kept, so that
/// what their setup built is there when they are tried again.
class Checkouts {
 public:
  /// `workloads` are as the user's own tree defines them.
  explicit Checkouts(std::span<const Workload> workloads)
      : workloads_(workloads.begin(), workloads.end()) {}

  /// Each side runs the command that its own suite gives `workload`, under `workload`'s budgets.
  Gated compare(const Workload& workload, const std::string& base, const std::string& head,
                const GateContext& context);

 private:
  BaseTree& tree_at(const std::string& commit);

  std::vector<Workload> workloads_;
  /// The one that was used last is first.
  std::list<BaseTree> trees_;
};

}  // namespace perfgate
