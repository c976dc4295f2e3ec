#include "framework/pipeline/paired/own_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "framework/base/text.hpp"
#include "framework/pipeline/paired/file_kinds.hpp"
#include "framework/runner/process/python_hook.hpp"

namespace perfgate {
namespace {

Variables variables_of(const Workload& workload) {
  Variables variables = current_variables();
  for (const auto& [name, setting] : workload.env) {
    variables[name] = setting.value;
  }
  return variables;
}

/// The twin of `path`, if that is in the other tree and in no environment that both sides share.
std::optional<Path> own_twin(const Path& path, Side side, const TreePair& trees) {
  const Path real = real_path(path);
  if (!path.is_absolute() || trees.owner(real) != opposite(side) ||
      is_installed(real, trees.root(opposite(side)))) {
    return std::nullopt;
  }
  return trees.twin(real);
}

/// Each entry stays behind its twin, which only a setup may make, or nothing.
std::string twins_first(const std::string& search_path, Side side, const TreePair& trees) {
  std::vector<std::string> entries;
  for (const std::string_view entry : split(search_path, ':')) {
    if (const std::optional<Path> twin = own_twin(entry, side, trees)) {
      entries.push_back(twin->string());
    }
    entries.emplace_back(entry);
  }
  return fmt::format("{}", fmt::join(entries, ":"));
}

Path program_of(const Workload& workload) {
  const std::string& name = workload.command.argv.front();
  if (name.find('/') == std::string::npos) {
    const std::string search_path = variables_of(workload)["PATH"];
    for (const std::string_view folder : split(search_path, ':')) {
      if (Path program = workload.cwd / folder / name; ::access(program.c_str(), X_OK) == 0) {
        return program;
      }
    }
  }
  return workload.cwd / name;
}

}  // namespace

Workload on_own_files(Workload workload, Side side, const TreePair& trees, const FileLog& log) {
  std::error_code ignored;
  if (const auto twin = own_twin(workload.cwd, side, trees);
      twin && std::filesystem::is_directory(*twin, ignored)) {
    workload.cwd = *twin;
  }
  workload.traces = own_twin(workload.traces, side, trees).value_or(workload.traces).string();

  Variables before = variables_of(workload);
  Variables variables = before;
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "PYTHONPATH"}) {
    if (variables.contains(name)) {
      variables[name] = twins_first(variables[name], side, trees);
    }
  }
  inject_tree_hook(variables, log.scratch(), trees.root(side), trees.root(opposite(side)));
  log.inject(variables);
  for (const auto& [name, value] : variables) {
    if (before[name] != value) {
      workload.env[name].value = value;
    }
  }
  return workload;
}

std::vector<Path> named_paths(const Workload& workload) {
  if (workload.command.argv.empty()) {
    return {};
  }
  std::vector<Path> paths{program_of(workload)};
  for (const std::string& word : workload.command.argv) {
    if (word.starts_with('/')) {
      paths.emplace_back(word);
    }
    for (const std::string_view part : split_at_any(word, k_around_paths)) {
      if (part.starts_with('/')) {
        paths.emplace_back(part);
      }
    }
  }
  return paths;
}

}  // namespace perfgate
