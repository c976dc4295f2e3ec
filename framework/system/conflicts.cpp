#include "framework/system/conflicts.hpp"

#include "framework/base/text.hpp"
#include "framework/system/git.hpp"

namespace perfgate {
namespace {

std::array<std::string, 2> sides_by_marks(std::string_view text) {
  std::array<std::string, 2> sides;
  std::array in_side{true, true};
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view mark = line.substr(0, 7);
    if (mark == "<<<<<<<" || mark == "|||||||" || mark == "=======" || mark == ">>>>>>>") {
      in_side = {mark[0] == '<' || mark[0] == '>', mark[0] == '=' || mark[0] == '>'};
      continue;
    }
    for (const std::size_t side : {0, 1}) {
      if (in_side.at(side)) {
        sides.at(side).append(line).append("\n");
      }
    }
  }
  return sides;
}

}  // namespace

bool has_merge_conflict(std::string_view text) {
  return text.starts_with("<<<<<<<") || text.find("\n<<<<<<<") != std::string_view::npos;
}

std::array<std::string, 2> sides_of_conflict(const Path& file) {
  const auto stage = [&](const char* number) {
    return ask_git(real_path(file).parent_path(),
                   {"cat-file", "blob", number + ("./" + file.filename().string())})
        .output;
  };
  const auto ours = stage(":2:");
  const auto theirs = stage(":3:");
  return ours && theirs ? std::array{*ours, *theirs} : sides_by_marks(read_file(file));
}

}  // namespace perfgate
