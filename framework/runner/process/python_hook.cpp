#include "framework/runner/process/python_hook.hpp"

#include <initializer_list>

#include "framework/runner/installation.hpp"

namespace perfgate {
namespace {

void inject_modules(Variables& variables, const Path& scratch,
                    std::initializer_list<const char*> modules) {
  const auto setting = variables.find("PERFGATE_PYTHON_HOOK");
  const Path folder = scratch / "python";
  // PYTHONPATH has no way to quote a colon.
  if ((setting != variables.end() && setting->second == "0") ||
      folder.string().find(':') != std::string::npos) {
    return;
  }
  std::filesystem::create_directory(folder);
  for (const char* module : modules) {
    std::filesystem::create_symlink(installed_file("python") / module, folder / module);
  }
  // An empty entry would stand for the working folder.
  std::string& path = variables["PYTHONPATH"];
  path = folder.string() + (path.empty() ? "" : ":" + path);
}

}  // namespace

void inject_python_hook(Variables& variables, const Path& scratch) {
  inject_modules(
      variables, scratch,
      {"sitecustomize.py", "_perfgate_exit.py", "_perfgate_imports.py", "_perfgate_pytorch.py"});
}

void inject_tree_hook(Variables& variables, const Path& scratch, const Path& own,
                      const Path& other) {
  inject_modules(variables, scratch, {"sitecustomize.py", "_perfgate_trees.py"});
  variables["PERFGATE_OWN_TREE"] = own.string();
  variables["PERFGATE_OTHER_TREE"] = other.string();
}

}  // namespace perfgate
