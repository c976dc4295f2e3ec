#include "framework/baseline/namesakes.hpp"

#include "framework/suite/load.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

std::optional<std::string> Namesakes::other_owner(const Run& baseline, const Run& run) {
  if (run.suite_file.empty() || baseline.suite_file == run.suite_file) {
    return std::nullopt;
  }
  std::error_code ignored;
  Path root = project_root(".");
  if (!std::filesystem::exists(root / run.suite_file, ignored)) {
    root = project_root(baselines_);
  }
  if (!baseline.suite_file.empty() &&
      !std::filesystem::equivalent(root / baseline.suite_file, root / run.suite_file, ignored)) {
    // It may need variables that only its own job sets.
    const std::optional<Commands>& commands = commands_in(root / baseline.suite_file);
    if (!commands || commands->contains({baseline.suite, baseline.workload})) {
      return baseline.suite_file;
    }
  }
  const auto owner =
      baseline.command == run.command ? std::nullopt : owner_by_command(baseline, root);
  return owner == run.suite_file ? std::nullopt : owner;
}

const std::optional<Namesakes::Commands>& Namesakes::commands_in(const Path& file) {
  const auto [entry, is_new] = suites_.try_emplace(file, Commands());
  std::error_code ignored;
  if (is_new && std::filesystem::is_regular_file(file, ignored)) {
    try {
      for (const Workload& workload : load_suite(file, current_variables()).workloads) {
        entry->second->emplace(std::pair(workload.suite, workload.name), workload.command.shown);
      }
    } catch (const Error&) {
      entry->second.reset();
    }
  }
  return entry->second;
}

std::optional<std::string> Namesakes::owner_by_command(const Run& baseline, const Path& root) {
  if (!candidates_) {
    candidates_ = git_files(root, "*.toml").value_or(std::vector<Path>());
  }
  for (const Path& file : *candidates_) {
    if (const std::optional<Commands>& commands = commands_in(root / file)) {
      const auto found = commands->find({baseline.suite, baseline.workload});
      if (found != commands->end() && found->second == baseline.command) {
        return file.string();
      }
    }
  }
  return std::nullopt;
}

}  // namespace perfgate
