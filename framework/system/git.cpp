#include "framework/system/git.hpp"

#include "framework/base/text.hpp"
#include "framework/system/process.hpp"

namespace perfgate {

std::optional<Path> git_root(const Path& folder) {
  std::error_code ignored;
  for (Path at = real_path(folder);; at = at.parent_path()) {
    if (std::filesystem::exists(at / ".git", ignored)) {
      return at;
    }
    if (at == at.parent_path()) {
      return std::nullopt;
    }
  }
}

Path project_root(const Path& folder) {
  return git_root(folder).value_or(std::filesystem::current_path());
}

std::string path_in_project(const Path& file) {
  const Path real = real_path(file);
  return real.lexically_proximate(project_root(real.parent_path())).string();
}

std::optional<std::vector<Path>> git_files(const Path& root, const std::string& pathspec) {
  if (git_root(root) != root) {
    return std::nullopt;
  }
  const Reply listed =
      ask_git(root, {"ls-files", "-z", "--cached", "--others", "--exclude-standard", pathspec});
  if (!listed.output) {
    return std::nullopt;
  }
  std::vector<Path> files;
  for (const std::string_view file : split(*listed.output, '\0')) {
    // A repository inside this one is listed as a folder.
    if (!file.empty() && !file.ends_with('/')) {
      files.emplace_back(file);
    }
  }
  return files;
}

Revision git_revision(const Path& folder) {
  const Reply status = ask_git(folder, {"--no-optional-locks", "status", "--porcelain=v2",
                                        "--branch", "--no-ahead-behind", "--untracked-files=no"});
  if (!status.output) {
    // It needs the checkout's filters and submodules, which a container may lack.
    const Reply head = ask_git(folder, {"rev-parse", "--verify", "HEAD"});
    return head.output ? Revision{std::string(trim(*head.output)), true} : Revision{};
  }
  constexpr std::string_view commit_label = "# branch.oid ";
  Revision revision;

  for (const std::string_view line : split(*status.output, '\n')) {
    if (line.starts_with(commit_label) && !line.ends_with("(initial)")) {
      revision.commit = line.substr(commit_label.size());
    }
    revision.dirty = revision.dirty || (!line.empty() && !line.starts_with('#'));
  }
  return revision.commit.empty() ? Revision{} : revision;
}

Reply ask_git(const Path& folder, std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(),
                   {"git", "-C", folder.string(), "-c", "core.hooksPath=/dev/null"});
  // A git hook that calls us sets these, and a checkout would then write the user's index.
  Variables variables = current_variables();
  for (const char* name : {"GIT_INDEX_FILE", "GIT_DIR", "GIT_WORK_TREE"}) {
    variables.erase(name);
  }
  Reply reply = ask_program(arguments, variables, input);
  // Progress comes before the cause, and advice after it.
  const std::size_t fatal = reply.complaint.find("fatal: ");
  const std::string cause = reply.complaint.substr(fatal == std::string::npos ? 0 : fatal);
  reply.complaint = cause.substr(0, cause.find('\n'));
  return reply;
}

std::optional<std::string> git_says(const Path& folder, std::vector<std::string> arguments) {
  const Reply reply = ask_git(folder, std::move(arguments));
  return reply.output ? std::optional(std::string(trim(*reply.output))) : std::nullopt;
}

}  // namespace perfgate
