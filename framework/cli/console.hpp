#pragma once

#include <chrono>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "framework/model/trace.hpp"
#include "framework/pipeline/collector.hpp"
#include "reporters/document/terminal.hpp"

/// Results go to stdout; progress, warnings and errors to stderr.
namespace perfgate::cli {

/// On for a terminal, unless NO_COLOR is set.
Colour stdout_colour();

/// Throws an Error if stdout does not take it.
void print(std::string_view text);
void print(const doc::Blocks& page);

/// "perfgate: `text`".
void say(std::string_view text);
void warn(std::string_view cause, std::string_view hint);
void complain(std::string_view cause, std::string_view hint);
void warn_of_losses(const Trace& trace);

/// Warns of each file that is skipped, up to a number that still leaves the results in sight.
class DamageWarnings {
 public:
  void operator()(const Error& error) const;

 private:
  std::shared_ptr<std::set<std::string>> seen_ = std::make_shared<std::set<std::string>>();
};

/// Shows each step: on a terminal in one line that is redrawn and finally erased, and elsewhere in
/// a line each, since a CI job that is silent for long gets killed.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Valid while this lives.
  Progress callback() const;

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

}  // namespace perfgate::cli
