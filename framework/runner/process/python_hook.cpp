#include "framework/runner/process/python_hook.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/runner/installation.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate {
namespace {

constexpr const char* k_tree_part = "_perfgate_trees.py";
constexpr const char* k_own_tree_variable = "PERFGATE_OWN_TREE";
constexpr const char* k_other_tree_variable = "PERFGATE_OTHER_TREE";

void inject_modules(Variables& variables, const Path& scratch, const std::vector<Path>& modules) {
  const auto setting = variables.find("PERFGATE_PYTHON_HOOK");
  const Path folder = scratch / "python";
  // PYTHONPATH has no way to quote a colon.
  if ((setting != variables.end() && setting->second == "0") ||
      folder.string().find(':') != std::string::npos) {
    return;
  }
  std::filesystem::create_directory(folder);
  for (const Path& module : modules) {
    std::filesystem::create_symlink(installed_file("python") / module, folder / module);
  }
  // An empty entry would stand for the working folder.
  std::string& path = variables["PYTHONPATH"];
  path = folder.string() + (path.empty() ? "" : ":" + path);
}

}  // namespace

void inject_python_hook(Variables& variables, const Path& scratch) {
  std::vector<Path> modules;
  for (const Path& file : std::filesystem::directory_iterator(installed_file("python"))) {
    if (file.extension() == ".py" && file.filename() != k_tree_part) {
      modules.push_back(file.filename());
    }
  }
  inject_modules(variables, scratch, modules);
}

void remove_python_hook(Variables& variables, const Path& scratch) {
  std::string& path = variables["PYTHONPATH"];
  path = replace_all(path + ":", (scratch / "python").string() + ":", "");
  if (path.ends_with(':')) {
    path.pop_back();
  }
}

bool ran_hook(const Trace& trace) {
  // It leaves a mark in every one.
  return std::ranges::any_of(spans_of(trace, SpanKind::mark), [&](const Span& mark) {
    return trace.names[mark.domain] == wire::k_own_domain;
  });
}

void inject_tree_hook(Variables& variables, const Path& scratch, const Path& own,
                      const Path& other) {
  inject_modules(variables, scratch, {"sitecustomize.py", k_tree_part});
  variables[k_own_tree_variable] = own.string();
  variables[k_other_tree_variable] = other.string();
}

std::pair<std::string, std::string> hooked_trees(Variables variables) {
  return {variables[k_own_tree_variable], variables[k_other_tree_variable]};
}

}  // namespace perfgate
