#include "framework/origins/changes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "framework/base/text.hpp"
#include "framework/origins/line_digests.hpp"
#include "framework/origins/line_pairs.hpp"
#include "framework/system/git.hpp"
#include "framework/system/moved_lines.hpp"

namespace perfgate {
namespace {

/// How many lines away a change still bears on a line: in its function, and outside any.
constexpr int k_reach_in_function = 40;
constexpr int k_reach_at_top = 8;

using LineNumbers = std::set<int>;
using Text = std::vector<std::string>;

/// The lines on the new side of a diff without context.
LineNumbers added_in(std::string_view diff) {
  LineNumbers added;
  for (const Hunk& hunk : hunks_in(diff)) {
    for (int number = hunk.new_start; number < hunk.new_start + hunk.new_count; ++number) {
      added.insert(number);
    }
  }
  return added;
}

std::optional<LineNumbers> changed_by_git(const Path& root, const std::string& commit,
                                          const std::string& file, std::size_t lines) {
  // It comes from a file of the pull request's, and must not pass for an option.
  if (commit.empty() || commit.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return std::nullopt;
  }
  const Reply diff =
      ask_git(root, {"--literal-pathspecs", "diff", "-U0", "--inter-hunk-context=0", "-w",
                     "--no-color", "--no-ext-diff", "--no-textconv", commit, "--", file});
  if (!diff.output || !diff.output->empty()) {
    return diff.output ? std::optional(added_in(*diff.output)) : std::nullopt;
  }
  const auto is_listed = [&](const char* which) {
    return !ask_git(root,
                    {"--literal-pathspecs", "ls-files", which, "--exclude-standard", "--", file})
                .output.value_or("")
                .empty();
  };
  if (is_listed("--cached")) {
    return LineNumbers();
  }
  if (!is_listed("--others")) {
    return std::nullopt;
  }
  std::vector<int> all(lines);
  std::iota(all.begin(), all.end(), 1);
  return LineNumbers(all.begin(), all.end());
}

std::optional<LineNumbers> changed_in(const std::string& file, const Measurement& baseline,
                                      SourceTree& tree) {
  const Text& text = tree.lines_of(file);
  const auto ask = [&] {
    return changed_by_git(tree.root(), baseline.revision.commit, file, text.size());
  };
  const auto stored = baseline.origins->digests.find(file);
  if (stored == baseline.origins->digests.end()) {
    return ask();
  }
  const std::string digests = digests_of(text);
  std::map<std::string_view, int> before = count_digests(stored->second);
  std::map<std::string_view, int> after = count_digests(digests);
  // Only git can tell which of several like lines is the new one.
  const LineNumbers by_git =
      digests == stored->second ? LineNumbers() : ask().value_or(LineNumbers());
  LineNumbers changed;
  for (int number = 1; number <= std::ssize(text); ++number) {
    const std::string digest = digest_of(text[number - 1]);
    const int was = before.contains(digest) ? before.at(digest) : 0;
    if (was == 0 || (after.at(digest) > was && by_git.contains(number))) {
      changed.insert(number);
    }
  }
  return changed;
}

bool has_effect(std::string_view line) {
  const std::string_view code = trim(line);
  const auto starts = [&](std::string_view start) { return code.starts_with(start); };
  return !words_of(code).empty() &&
         std::ranges::none_of(std::array{"#", "//", "/*", "* ", R"(""")", "import ", "from "},
                              starts);
}

/// For each line, from 0, the number of the line that starts its function; zero outside any. It
/// goes by indentation: in Python from each `def`, and elsewhere from each unindented line.
std::vector<int> function_starts(const Text& text, bool is_python) {
  std::vector<int> starts(text.size());
  std::vector<std::pair<std::size_t, int>> open;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view code = trim(text[i]);
    const std::size_t indent = text[i].find_first_not_of(" \t");
    if (has_effect(code) && !code.starts_with(')')) {
      while (!open.empty() && open.back().first >= indent) {
        open.pop_back();
      }
      if (is_python ? code.starts_with("def ") || code.starts_with("async def ") : indent == 0) {
        open.emplace_back(indent, static_cast<int>(i) + 1);
      }
    }
    starts[i] = open.empty() ? 0 : open.back().second;
  }
  return starts;
}

/// The changed lines of one file that do something, by how other lines find them.
class FileChanges {
 public:
  FileChanges(const std::string& file, const Text& text, const LineNumbers& changed)
      : starts_(function_starts(text, file.ends_with(".py"))) {
    for (const int number : changed) {
      if (number < 1 || number > std::ssize(text) || !has_effect(text[number - 1])) {
        continue;
      }
      const std::string_view code = text[number - 1];
      const int function = starts_[number - 1];
      by_function_[function].insert(number);
      // A constant or a member outlives the function that sets it.
      const std::size_t equals = code.find(" = ");
      const std::vector<std::string_view> target = words_of(code.substr(0, equals));
      if (equals != std::string_view::npos && !target.empty() &&
          (function == 0 || target.front() == "self")) {
        by_name_.emplace(target[function == 0 ? 0 : target.size() - 1], number);
      }
    }
  }

  /// One nearby in its function, or else one that sets what it uses.
  std::optional<int> bearing_on(const SourceLine& line) const {
    const int function = starts_.at(line.line - 1);
    if (const auto near = by_function_.find(function); near != by_function_.end()) {
      const auto distance = [&](int number) { return std::abs(number - line.line); };
      const int nearest = std::ranges::min(near->second, {}, distance);
      if (distance(nearest) <= (function == 0 ? k_reach_at_top : k_reach_in_function)) {
        return nearest;
      }
    }
    for (const std::string_view word : words_of(line.text)) {
      if (const auto set = by_name_.find(word); set != by_name_.end()) {
        return set->second;
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<int> starts_;
  std::map<int, LineNumbers> by_function_;
  std::map<std::string_view, int> by_name_;
};

}  // namespace

void mark_changes(Origins& current, const Measurement& baseline, SourceTree& tree) {
  std::map<std::string, std::vector<std::uint32_t>> by_file;
  for (std::uint32_t id = 0; id < current.lines.size(); ++id) {
    const SourceLine& line = current.lines[id];
    if (!line.text.empty() && line.line <= std::ssize(tree.lines_of(line.file))) {
      by_file[line.file].push_back(id);
    }
  }
  for (const auto& [file, ids] : by_file) {
    const std::optional<LineNumbers> changed = changed_in(file, baseline, tree);
    if (!changed) {
      continue;
    }
    const FileChanges changes(file, tree.lines_of(file), *changed);
    for (const std::uint32_t id : ids) {
      SourceLine& line = current.lines[id];
      line.in_diff = changed->contains(line.line);
      if (const std::optional<int> number = changes.bearing_on(line)) {
        current.changes[id] = {
            .file = file, .line = *number, .text = tree.text_at(file, *number), .in_diff = true};
      }
    }
  }
}

}  // namespace perfgate
