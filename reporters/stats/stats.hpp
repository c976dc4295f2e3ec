#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/model/trace.hpp"
#include "framework/model/window.hpp"
#include "reporters/document/terminal.hpp"

/// Summary tables of one trace.
namespace perfgate {

namespace tables {
struct Table;
struct View;
}  // namespace tables

enum class StatsFormat { table, csv, json };
inline constexpr EnumNames<StatsFormat, 3> k_stats_format_names{{"table", "csv", "json"}};

struct StatsRequest {
  /// Names of reports, in the order wanted. "all" is every report that the trace supports, and no
  /// name is those of them that are shown by default.
  std::vector<std::string> reports;
  Window window;
  /// A glob. Unless it is empty, only what began in matching ranges within the window counts.
  std::string range;
  StatsFormat format = StatsFormat::table;
  Colour colour = Colour::off;
};

/// The reports that `request` asks for, as text that ends in a line feed. Losses in the trace do
/// not stop it. Throws an Error without a place if a name is unknown, the window never opened, no
/// range matches, or the trace does not support a report that was named.
std::string render_stats(const Trace& trace, const StatsRequest& request);

/// Everything that help, validation and rendering know about one report.
struct StatsReport {
  /// What a trace must have recorded.
  struct Needs {
    /// If so, no rows means that nothing happened.
    bool (*met_by)(const Trace&);
    /// How to get such a trace.
    std::string_view remedy;
  };

  /// The value of `--report`, and its key in JSON.
  std::string_view name;
  /// One line for `perfgate list`.
  std::string_view summary;
  tables::Table (*build)(const tables::View&);
  Needs needs;
  bool by_default = true;
};

/// Every report, in the order shown.
std::span<const StatsReport> all_stats_reports();

/// Throws an Error without a place, and with a suggestion, unless each is a report's name or "all".
void check_report_names(std::span<const std::string> names);

}  // namespace perfgate
