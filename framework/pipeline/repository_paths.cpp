#include "framework/pipeline/repository_paths.hpp"

#include <map>
#include <string>

namespace perfgate {
namespace {

std::string from_repository_top(const Path& file) {
  const Path real = real_path(file);
  const std::optional<Path> root = git_root(real.parent_path());
  return (root ? real.lexically_proximate(*root) : file.lexically_normal()).string();
}

}  // namespace

Report with_repository_paths(Report report) {
  std::map<std::string, std::string> paths{{"", ""}};
  for (WorkloadReport& workload : report.workloads) {
    for (Check& check : workload.checks) {
      std::string& file = check.budget.place.file;
      const auto [path, is_new] = paths.try_emplace(file);
      if (is_new) {
        path->second = from_repository_top(file);
      }
      file = path->second;
    }
  }
  return report;
}

}  // namespace perfgate
