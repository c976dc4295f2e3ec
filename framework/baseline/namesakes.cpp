#include "framework/baseline/namesakes.hpp"

#include "framework/suite/load.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

Namesakes::Namesakes(const Path& baselines)
    : home_(git_root(baselines).value_or(real_path(baselines).parent_path())) {}

std::string Namesakes::stored_name(const std::string& suite_file) const {
  const Path file = real_path(suite_file);
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && !git_root(file.parent_path())
             ? file.lexically_relative(home_).string()
             : suite_file;
}

std::optional<std::string> Namesakes::other_owner(const Provenance& baseline,
                                                  const Provenance& measurement) {
  const std::string own = stored_name(measurement.suite_file);
  if (own.empty() || baseline.suite_file == own) {
    return std::nullopt;
  }
  std::error_code ignored;
  Path root = git_root(".").value_or(home_);
  if (own != measurement.suite_file || !std::filesystem::exists(root / own, ignored)) {
    root = home_;
  }
  if (!baseline.suite_file.empty() &&
      !std::filesystem::equivalent(root / baseline.suite_file, root / own, ignored)) {
    // It may need variables that only its own job sets.
    const std::optional<Commands>& commands = commands_in(root / baseline.suite_file);
    if (!commands || commands->contains({baseline.suite, baseline.workload})) {
      return baseline.suite_file;
    }
  }
  const auto owner =
      baseline.command == measurement.command ? std::nullopt : owner_by_command(baseline, root);
  return owner == own ? std::nullopt : owner;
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

std::optional<std::string> Namesakes::owner_by_command(const Provenance& baseline,
                                                       const Path& root) {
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
