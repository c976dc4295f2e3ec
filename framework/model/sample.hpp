#pragma once

#include <map>
#include <optional>
#include <string>

#include "framework/base/names.hpp"
#include "framework/model/illustration.hpp"
#include "framework/model/origins.hpp"
#include "framework/model/subject.hpp"

namespace perfgate {

/// How a process is measured.
enum class RunKind {
  /// With everything that the workload's source records.
  traced,
  /// With ranges and windows but no GPU activity, so that the probe does not slow the host.
  light,
  /// With hardware counters, and therefore no times.
  counters,
  /// With stacks, which slow the host. Only the GPU work of modules is judged from it.
  origins,
};

inline constexpr EnumNames<RunKind, 4> k_run_kind_names{{"traced", "light", "counters", "origins"}};

/// What one process gave for one quantity of one subject.
struct Figure {
  std::optional<double> value;
  /// Without a value, why.
  std::string missing;
  /// What a reader should know of the value.
  std::string remark;
  /// Whether it stands for more launches than were profiled.
  bool extrapolated = false;
};

using Facts = std::map<std::string, std::string>;

/// What one process gave.
struct Sample {
  struct Entry {
    /// By quantity.
    std::map<std::string, Figure> figures;
    Facts facts;
  };

  std::map<Subject, Entry> subjects;
  Illustration illustration;
  /// Of an origin run.
  std::optional<Origins> origins;
  /// If it took turns with a run of the other side, the steps of a typical turn; else zero.
  int turn_steps = 0;
  /// Whether the turns of earlier runs were found to have changed what they measured.
  bool voids_turns = false;

  /// Adds `amount` to a figure, which starts at zero.
  void add(const Subject& subject, const std::string& quantity, double amount) {
    std::optional<double>& value = subjects[subject].figures[quantity].value;
    value = value.value_or(0) + amount;
  }
};

}  // namespace perfgate
