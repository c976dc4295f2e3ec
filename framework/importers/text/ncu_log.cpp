#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/common/dimensions.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/importers/text/csv.hpp"
#include "framework/importers/text/importers.hpp"
#include "framework/importers/text/local_numbers.hpp"
#include "framework/importers/text/ncu_launches.hpp"

namespace perfgate {
namespace {

constexpr const char* k_ncu_remedy =
    "write it with 'ncu --csv --log-file FILE', or from a report with 'ncu --csv --import REPORT'";

bool is_perfworks_heading(const std::string& heading) {
  return heading.find("__") != std::string::npos;
}

/// The raw page has a column for each metric, and the details page a row.
bool is_raw_page(const CsvTable& table) {
  return !table.has("Metric Name");
}

bool is_ncu_table(const CsvTable& table) {
  if (is_raw_page(table)) {
    return table.has("Kernel Name") && table.has("ID") &&
           std::ranges::any_of(table.headings(), is_perfworks_heading);
  }
  return table.has("Kernel Name") && table.has("Metric Unit") &&
         (table.has("Invocations") ? table.has("Average")
                                   : table.has("ID") && table.has("Metric Value"));
}

std::optional<CsvTable> ncu_table_headed_by(std::string_view line) {
  if (heading_key(line.substr(0, 512)).find("kernelname") == std::string::npos) {
    return std::nullopt;
  }
  // The program may not have ended its last line.
  const std::size_t start = line.find(R"("ID","Process ID")");
  return CsvTable::headed_by(line.substr(start < line.size() ? start : 0), is_ncu_table);
}

/// Reads a log line by line. The program's output and ncu's messages may lie around its tables.
class NcuLog {
 public:
  explicit NcuLog(DecimalMark mark) : mark_(mark) {}

  void add_line(std::string_view line) {
    const bool flips_quotes = std::ranges::count(line, '"') % 2 == 1;
    if (!unfinished_row_.empty()) {
      // A rule's advice can have several lines.
      unfinished_row_.append(" ").append(line);
      if (flips_quotes) {
        add_row(std::exchange(unfinished_row_, {}));
      }
    } else if (const std::size_t error = line.find("==ERROR=="); error < line.size()) {
      errors_.emplace_back(trim(line.substr(error + 9, 300)));
    } else if (std::optional<CsvTable> table = ncu_table_headed_by(line)) {
      table_ = std::move(table);
      columns_.clear();
    } else if (table_ && flips_quotes && starts_like_a_row(line)) {
      unfinished_row_ = line;
    } else if (table_) {
      add_row(line);
    }
  }

  Trace finished() && {
    if (!unfinished_row_.empty()) {
      throw Error("", "its last row is cut short", k_ncu_remedy);
    }
    if (launches_.empty() && !errors_.empty()) {
      const bool is_denied = errors_[0].find("ERR_NVGPUCTRPERM") != std::string::npos;
      throw Error("", "ncu profiled no kernel: " + errors_[0],
                  is_denied ? k_counter_permission_remedy : "mend that, and profile again");
    }
    if (launches_.empty()) {
      throw Error("", "this output of ncu has no CSV table with kernels' names and metrics",
                  k_ncu_remedy);
    }
    if (!errors_.empty()) {
      trace_.losses.push_back({"ncu reported: " + errors_[0], "mend that, and profile again"});
    }
    launches_.finish_into(trace_);
    finish(trace_);
    return std::move(trace_);
  }

 private:
  /// With the numbers of a launch and a process, or as much of them as there is. A section may
  /// print a small table of its own.
  bool starts_like_a_row(std::string_view line) const {
    const std::vector<std::string_view> fields = split_at_any(line.substr(0, 64), "\",;\t");
    const auto is_number = [&](std::size_t at) {
      return at >= fields.size() || parse_digits<std::uint64_t>(fields[at]);
    };
    if (line.starts_with('"')) {
      return is_number(0) && (is_number(1) || fields[0] == process_);
    }
    return is_number(0) && fields.size() > 1 && (fields[0] == process_ || fields[1] == process_);
  }

  bool names_process(std::string_view text) const {
    return !process_.empty() && text.find(table_->separator() + process_) != std::string_view::npos;
  }

  void add_row(std::string_view line) {
    const char* const last = is_raw_page(*table_) ? "" : "Metric Value";
    if (!table_->try_row(line, last)) {
      if (starts_like_a_row(line)) {
        table_->read_row(line, last);
      }
    } else if (is_raw_page(*table_) && table_->text("Kernel Name").empty()) {
      read_units(/*has_row=*/true);
    } else if (parse_local_number(table_->text(table_->has("ID") ? "ID" : "Invocations"),
                                  DecimalMark::none)) {
      select_launch();
      is_raw_page(*table_) ? add_columns() : add_detail();
    } else if (names_process(line) || line.starts_with('"')) {
      throw Error("", "this row has no launch's number");
    }
  }

  void select_launch() {
    const CsvTable& table = *table_;
    process_ = table.text("Process ID");
    NcuLaunches::Launch launch{.kernel = trace_.names.intern(table.text("Kernel Name")),
                               .device = parse_digits<DeviceId>(table.text("Device")).value_or(0),
                               .shape = {parse_dimensions(table.text("Grid Size")),
                                         parse_dimensions(table.text("Block Size"))}};
    std::string key =
        fmt::format("{} {} {} {}", table.text("ID"), process_, launch.kernel, launch.device);
    if (!table.has("ID")) {
      // A summary has a row for each distinct value of the columns that come first.
      for (const std::string& heading : table.headings()) {
        if (heading_key(heading) == "invocations") {
          break;
        }
        key += " " + table.text(heading);
      }
      launch.count = whole_number(table, "Invocations");
    }
    if (launch.kernel == 0 || launch.count == 0) {
      throw Error("", "this row has no kernel");
    }
    launches_.select(key, launch);
    device_ = launch.device;
  }

  /// A row of units that are all empty looks like a blank line.
  void read_units(bool has_row) {
    columns_.clear();
    for (std::size_t column = 0; column < table_->headings().size(); ++column) {
      const std::string& heading = table_->headings()[column];
      if (!has_row && heading.find("_bytes") != std::string::npos) {
        throw Error("", "the row of units is missing below the header");
      }
      if (is_perfworks_heading(heading)) {
        columns_.emplace_back(column, NcuMetric::of(heading, has_row ? table_->text(column) : ""));
      }
    }
  }

  void add_columns() {
    if (columns_.empty()) {
      read_units(/*has_row=*/false);
    }
    for (const auto& [column, metric] : columns_) {
      add_value(metric, table_->text(column));
    }
  }

  void add_detail() {
    // The other rows are the advice of rules.
    if (const std::string& name = table_->text("Metric Name"); !name.empty()) {
      add_value(NcuMetric::of(name, table_->text("Metric Unit")),
                table_->text(table_->has("ID") ? "Metric Value" : "Average"));
    }
  }

  void add_value(const NcuMetric& metric, const std::string& text) {
    if (metric.name == "device__attribute_display_name" &&
        std::ranges::count(trace_.devices, device_, &Device::id) == 0) {
      trace_.devices.push_back({device_, text});
    }
    if (metric.name.starts_with("device__attribute_")) {
      return;
    }
    std::optional<NcuLaunches::Values> values;
    if (const std::optional<double> mean = number(metric, text)) {
      values = {*mean, *mean, *mean};
      if (!table_->has("ID")) {
        values->min = number(metric, table_->text("Minimum")).value_or(*mean);
        values->max = number(metric, table_->text("Maximum")).value_or(*mean);
      }
    }
    launches_.add(metric, values);
  }

  /// Nothing for "n/a", and for metrics that are words. Instances' values may follow in brackets.
  std::optional<double> number(const NcuMetric& metric, std::string_view text) const {
    return parse_local_number(text.substr(0, text.find('(')),
                              metric.is_whole() ? DecimalMark::none : mark_for(*table_, mark_));
  }

  DecimalMark mark_;
  Trace trace_;
  NcuLaunches launches_;
  std::vector<std::string> errors_;
  std::optional<CsvTable> table_;
  /// Of the raw page.
  std::vector<std::pair<std::size_t, NcuMetric>> columns_;
  std::string unfinished_row_;
  /// Of the last row.
  std::string process_;
  DeviceId device_ = 0;
};

Trace read_ncu_log(const Path& path) {
  const std::string text = read_whole(path);
  NcuLog log(decimal_mark_in(text));
  for_each_line(path, text, k_ncu_remedy, [&](std::string_view line) { log.add_line(line); });
  return std::move(log).finished();
}

bool is_ncu_log(const Candidate& file) {
  return !trim(file.head).starts_with('{') &&
         std::ranges::any_of(split_at_any(file.head, "\r\n"), [](std::string_view line) {
           // This claims its text, and tables that lack a column, to refuse them with the reason.
           return line.starts_with("==PROF== ") || line.starts_with("==ERROR== ") ||
                  glob_match("*Metric Name*Metric Unit*", line.substr(0, 300)) ||
                  ncu_table_headed_by(line);
         });
}

}  // namespace

Importer ncu_log_importer() {
  return {"ncu-csv", "Nsight Compute CSV, of the details or the raw page", is_ncu_log,
          read_ncu_log};
}

}  // namespace perfgate
