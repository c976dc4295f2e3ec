#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/base/error.hpp"
#include "framework/base/names.hpp"
#include "framework/base/text.hpp"
#include "framework/base/units.hpp"
#include "framework/baseline/store.hpp"
#include "framework/cli/commands.hpp"
#include "framework/pipeline/history/location.hpp"
#include "framework/pipeline/selection.hpp"

namespace perfgate::cli {

/// Ends the command's help, and its section of the manual, with this Markdown.
void add_details(CLI::App& app, std::string_view text);

/// Adds a flag that names a file or folder. It refuses an empty name, which is what an unset
/// variable in a script gives, instead of falling back on its default.
CLI::Option* add_path_flag(CLI::App& app, const std::string& name, const char* type,
                           std::string& path, const std::string& description);

/// The same for a required operand.
void add_path_operand(CLI::App& app, const std::string& name, std::string& path,
                      const std::string& description);

/// Names the values that `option` takes, for help and shell completion, as its type name: "a|b".
/// Completion also knows the type names SUITE, FILE, TRACE and those that end in DIR.
CLI::Option* offer_choices(CLI::Option* option, std::span<const std::string_view> choices);

/// The same for several values with commas between them. Help shows only "LIST".
CLI::Option* offer_list(CLI::Option* option, std::span<const std::string_view> choices);
inline constexpr std::string_view k_list_suffix = ",...";

/// The `name` of each descriptor.
template <typename Descriptors>
std::vector<std::string_view> names_of(const Descriptors& descriptors) {
  std::vector<std::string_view> names;
  names.reserve(descriptors.size());
  for (const auto& descriptor : descriptors) {
    names.push_back(descriptor.name);
  }
  return names;
}

/// The value of `flag`, a time from 1 ms to 1 h. An Error for any other suggests `example`.
Nanos time_of(const std::string& flag, const std::string& text, std::string_view example);

/// The words of a flag's value such as "cuda, NVTX", in lower case.
std::vector<std::string> comma_list(std::string_view text);

/// The choice that a flag's value names. Throws an Error with a suggestion.
template <typename Enum, std::size_t Size>
Enum choice_of(const char* flag, const std::string& value, const EnumNames<Enum, Size>& names) {
  if (const std::optional<Enum> choice = names.find(lower_case(value))) {
    return *choice;
  }
  throw Error(flag, "unknown value '" + value + "'", suggest(value, names.all));
}

/// Adds `--history`, with that description, and `--branch`.
void add_history_flags(CLI::App& app, HistoryLocation& location, const std::string& description);

/// The flags that choose a window.
struct WindowFlags {
  std::string spelling = "all";
  std::optional<int> skip_steps;

  void add_to(CLI::App& app);

  /// Throws an Error that names the flag at fault.
  Window window() const;
};

/// The flags that choose workloads, and where their results go.
struct SuiteFlags {
  std::vector<std::string> suites;
  std::vector<std::string> only;
  std::string baselines;
  std::string out = "perfgate-out";

  void add_to(CLI::App& app);

  Selection selection() const { return Selection(only); }
  std::vector<Workload> workloads() const;
  BaselineStore store() const;
};

}  // namespace perfgate::cli
