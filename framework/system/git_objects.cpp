#include "framework/system/git_objects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "framework/base/text.hpp"
#include "framework/system/git.hpp"

namespace perfgate {

std::map<std::string, std::string> files_in_tree(const Path& repository, const std::string& tree,
                                                 const std::string& folder) {
  const std::string listing =
      ask_git(repository, {"ls-tree", "-r", "-z", "--full-tree", tree, folder}).output.value_or("");
  std::map<std::string, std::string> ids;
  // Each is "MODE TYPE ID", a tab and the path.
  for (const std::string_view entry : split_at_any(listing, {"\0", 1})) {
    const std::string_view object = entry.substr(0, entry.find('\t'));
    ids.emplace_hint(ids.end(), entry.substr(object.size() + 1),
                     object.substr(object.rfind(' ') + 1));
  }
  return ids;
}

std::vector<std::optional<std::string>> read_blobs(const Path& repository,
                                                   std::span<const std::string> names) {
  if (names.empty()) {
    return {};
  }
  const Reply reply =
      ask_git(repository, {"cat-file", "--batch=%(objecttype) %(objectsize)", "--buffer"},
              fmt::format("{}\n", fmt::join(names, "\n")));
  if (!reply.output) {
    throw Error(repository.string(), "git cannot read its objects: " + reply.complaint,
                "run 'git fsck', or clone again");
  }
  std::vector<std::optional<std::string>> blobs;
  // Each answer is a line, and unless that says "missing", the contents and a line end.
  for (std::string_view rest = *reply.output; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const auto size = parse_digits<std::size_t>(line.substr(line.rfind(' ') + 1));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    blobs.push_back(size && line.starts_with("blob ")
                        ? std::optional(std::string(rest.substr(0, *size)))
                        : std::nullopt);
    rest.remove_prefix(std::min(rest.size(), size ? *size + 1 : 0));
  }
  blobs.resize(names.size());
  return blobs;
}

std::string commit_files(const Path& repository, const std::optional<std::string>& parent,
                         std::span<const NamedText> files, const std::string& message) {
  // The name is never written, since the stream resets it before it ends.
  constexpr const char* draft = "refs/perfgate/draft";
  std::string stream =
      fmt::format("commit {}\nmark :1\ncommitter perfgate <perfgate@invalid> now\ndata {}\n{}\n{}",
                  draft, message.size(), message, parent ? fmt::format("from {}\n", *parent) : "");
  for (const auto& [path, text] : files) {
    stream += fmt::format("M 100644 inline {}\ndata {}\n{}\n", path, text.size(), text);
  }
  stream += fmt::format("\nget-mark :1\nreset {}\n", draft);
  const Reply reply = ask_git(repository, {"fast-import", "--quiet", "--date-format=now"}, stream);
  if (!reply.output) {
    throw Error(repository.string(), "git cannot make a commit: " + reply.complaint,
                "see that .git can be written to, and that its disk has room");
  }
  return std::string(trim(*reply.output));
}

}  // namespace perfgate
