#include "framework/runner/process/pipe_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <map>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/runner/process/shell_pipelines.hpp"
#include "framework/runner/process/shell_tokens.hpp"

namespace perfgate {
namespace {

std::string program_of(std::string_view command) {
  for (const std::string_view word : shell_tokens(command)) {
    if (word.find('=') == std::string_view::npos) {
      return Path(word).filename().string();
    }
  }
  return "";
}

/// Python ignores SIGPIPE, and ends with one of these when its reader has gone.
bool may_be_broken_pipe(int status) {
  return status == 1 || status == 120;
}

}  // namespace

PipeWatch::PipeWatch(std::string_view script, Path record) : record_(std::move(record)) {
  const std::string file = shell_join(std::array{record_.string()});
  const std::vector<Pipeline> pipelines = find_pipelines(script);
  // What goes in before each byte of the script. Inner commands come first, and stay inside.
  std::map<const char*, std::string> insertions;
  for (std::size_t pipeline = 0; pipeline < pipelines.size(); ++pipeline) {
    for (std::size_t position = 0; const std::string_view command : pipelines[pipeline]) {
      const std::string program = program_of(command);
      const Stage stage{pipeline, ++position, program == "head",
                        program.ends_with("grep") || program == "diff" || program == "cmp"};
      if (position < pipelines[pipeline].size() || stage.is_head) {
        // A trap leaves the status and `set -e` alone; the inner shell takes any `exec` or `trap`.
        const std::string note = fmt::format("echo {} $? >>{}", stages_.size(), file);
        insertions[command.begin()].insert(
            0, fmt::format("( trap {} EXIT; ( ", shell_join(std::array{note})));
        insertions[command.end()] += " ) )";
        stages_.push_back(stage);
      }
    }
  }
  const char* done = script.begin();
  for (const auto& [place, text] : insertions) {
    script_.append(std::exchange(done, place), place).append(text);
  }
  script_.append(done, script.end());
}

std::optional<int> PipeWatch::hidden_failure() const {
  // A stage holds its pipes until it has made its note, so that of a `head` precedes those of the
  // commands that it cut short.
  std::map<std::size_t, std::size_t> cut_at;
  std::ifstream notes(record_);
  std::size_t index = 0;
  for (int status = 0; notes >> index >> status && index < stages_.size();) {
    const Stage& stage = stages_[index];
    const bool was_cut = status == 128 + SIGPIPE ||
                         (stage.position < cut_at[stage.pipeline] && may_be_broken_pipe(status));
    if (stage.is_head) {
      cut_at[stage.pipeline] = std::max(cut_at[stage.pipeline], stage.position);
    } else if (status != 0 && !was_cut && (status != 1 || !stage.answers)) {
      return status;
    }
  }
  return std::nullopt;
}

}  // namespace perfgate
