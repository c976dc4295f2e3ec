#include "framework/runner/process/shell_pipelines.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <utility>

#include "framework/runner/process/shell_tokens.hpp"

namespace perfgate {
namespace {

bool is_any(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, token) > 0;
}

/// Follows the grammar (POSIX.1-2017, XCU 2.10) only as far as to see where commands start and end.
class PipelineFinder {
 public:
  std::vector<Pipeline> find(std::span<const std::string_view> tokens) {
    for (std::size_t i = 0; i < tokens.size() && !lost_; ++i) {
      take(tokens[i], i + 1 < tokens.size() ? tokens[i + 1] : "");
    }
    end_pipeline();
    return lost_ || lists_.size() != 1 ? std::vector<Pipeline>() : found_;
  }

 private:
  /// The commands at one level of nesting.
  struct List {
    Pipeline pipeline;
    /// As much of the current command as was seen.
    std::string_view command;
    /// How many pipelines had been found when the current one began.
    std::size_t found_before = 0;
    bool is_condition = false;
    bool is_negated = false;
    /// Whether the patterns of a `case` are being read, in which `|` is no pipe.
    bool in_patterns = false;
  };

  void take(std::string_view token, std::string_view next) {
    List& list = lists_.back();
    if (list.in_patterns && token != "esac") {
      list.in_patterns = token != ")";
      may_be_keyword_ = true;
    } else if (token == "|") {
      list.pipeline.push_back(std::exchange(list.command, {}));
      lost_ = list.pipeline.back().empty();
      may_be_keyword_ = true;
    } else if (token == "\n" && list.command.empty()) {
      may_be_keyword_ = true;
    } else if (is_any(token, {"\n", ";", ";;", "&", "&&", "||"})) {
      lost_ = token == "&" && (next.starts_with('>') || list.command.empty());
      end_pipeline(token == "&" || (token == "||" && is_any(next, {"true", ":"})));
      list.in_patterns = token == ";;";
    } else if (token == "(" || token == ")" || may_be_keyword_) {
      take_keyword(token, next);
    } else {
      extend_command(token);
    }
  }

  void take_keyword(std::string_view token, std::string_view next) {
    if (is_any(token, {"(", "{", "if", "while", "until", "for", "case"})) {
      // Bash's <(...) and ((...)) hold no ordinary commands.
      const std::string_view before = lists_.back().command;
      lost_ = token == "(" && (before.ends_with('<') || before.ends_with('>') ||
                               (next == "(" && next.begin() == token.end()));
      extend_command(token);
      lists_.push_back({.found_before = found_.size(),
                        .is_condition = is_any(token, {"if", "while", "until"}),
                        .in_patterns = token == "case"});
      may_be_keyword_ = true;
    } else if (is_any(token, {")", "}", "fi", "done", "esac"})) {
      end_pipeline();
      lost_ = lists_.size() == 1;
      lists_.resize(std::max<std::size_t>(lists_.size() - 1, 1));
      extend_command(token);
    } else if (is_any(token, {"then", "do", "else", "elif"})) {
      end_pipeline();
      lists_.back().is_condition = token == "elif";
    } else if (token == "!") {
      lists_.back().is_negated = true;
    } else {
      lost_ = is_any(token, {"[[", "function", "select", "coproc"});
      extend_command(token);
      may_be_keyword_ = false;
    }
  }

  void extend_command(std::string_view token) {
    std::string_view& command = lists_.back().command;
    command = {command.empty() ? token.begin() : command.begin(), token.end()};
  }

  void end_pipeline(bool may_fail = false) {
    List& list = lists_.back();
    if (may_fail || list.is_condition || list.is_negated) {
      found_.resize(list.found_before);
    } else if (!list.pipeline.empty()) {
      lost_ = lost_ || list.command.empty();
      found_.emplace_back(list.pipeline).push_back(list.command);
    }
    list = {.found_before = found_.size(), .is_condition = list.is_condition};
    may_be_keyword_ = true;
  }

  std::vector<List> lists_ = std::vector<List>(1);
  std::vector<Pipeline> found_;
  bool may_be_keyword_ = true;
  bool lost_ = false;
};

}  // namespace

std::vector<Pipeline> find_pipelines(std::string_view script) {
  return PipelineFinder().find(shell_tokens(script));
}

}  // namespace perfgate
