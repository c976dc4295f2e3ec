#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/model/suite.hpp"
#include "framework/suite/budgets.hpp"
#include "framework/suite/entry.hpp"
#include "framework/suite/matrix.hpp"

namespace perfgate::suite_file {

/// A `command` or `setup` before its variables are expanded.
struct WrittenCommand {
  /// Never empty.
  std::vector<Text> words;
  /// Whether it is one string, for the shell.
  bool shell = false;
};

struct WrittenSkip {
  int steps = 0;
  Place place;
  /// Whether it is from `[defaults]`, which workloads with other windows may share.
  bool inherited = false;
};

/// A `[[workload]]` or `[defaults]` table, with its types checked and its variables unexpanded.
struct Recipe {
  /// The settings that need no expansion.
  Workload base;

  std::optional<Text> name;
  std::optional<WrittenCommand> command;
  std::optional<WrittenCommand> setup;
  std::optional<Text> traces;
  std::optional<Text> cwd;
  std::optional<Text> window;
  std::optional<WrittenSkip> skip_steps;
  std::optional<int> max_steps;
  std::map<std::string, Text> env;
  std::vector<Text> paths;
  Matrix matrix;
  /// The inherited ones first.
  std::vector<WrittenBudget> budgets;
};

/// The form of a key's value, which schema.cpp spells out for editors.
enum class Shape {
  text,
  boolean,
  time,
  command,
  env,
  paths,
  skip_steps,
  max_steps,
  warmup,
  runs,
  counters,
  launches,
  source,
  matrix,
  budgets,
  rank_budgets,
  kernel_scopes,
  range_scopes,
  module_scopes,
  benchmark_scopes,
  figures
};

/// Everything that the loader and the schema know about one key of a `[[workload]]`.
struct WorkloadKey {
  std::string_view name;
  Shape shape;
  std::string_view summary;
  void (*read)(const Entry&, Recipe&);
  /// In words, what holds without the key; empty if nothing does.
  std::string_view by_default;
  /// From key_details.hpp; empty if the summary says it all.
  std::string_view details;
};

std::span<const WorkloadKey> workload_keys();

/// Whether a `[[workload]]` may hold `key`.
bool is_workload_key(std::string_view key);

/// Reads the `[defaults]` table.
Recipe read_defaults(const Entry& table);

/// Reads a `[[workload]]` over `defaults`. The result has a name, and either a command or traces.
Recipe read_workload(const Entry& table, const Recipe& defaults);

}  // namespace perfgate::suite_file
