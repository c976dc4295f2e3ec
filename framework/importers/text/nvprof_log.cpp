#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/importers/common/profiler_trace.hpp"
#include "framework/importers/text/importers.hpp"
#include "framework/importers/text/nvprof_rows.hpp"

namespace perfgate {
namespace {

constexpr const char* k_nvprof_remedy =
    "record with 'nvprof --csv --log-file FILE' and --print-gpu-trace or --metrics";

bool is_timeline(const CsvTable& table) {
  return table.has("Start") && table.has("Duration") && table.has("Device") && table.has("Name") &&
         (table.has("Grid X") || table.has("Size"));
}

bool is_counters(const CsvTable& table) {
  return table.has("Kernel") && table.has("Invocations") && table.has("Avg");
}

/// The table that `line` is the header of.
std::optional<CsvTable> table_headed_by(std::string_view line) {
  if (const std::string lower = lower_case(line); lower.find("duration") == std::string::npos &&
                                                  lower.find("invocations") == std::string::npos) {
    return std::nullopt;
  }
  return CsvTable::headed_by(
      line, [](const CsvTable& table) { return is_timeline(table) || is_counters(table); });
}

/// The process that a line of nvprof's own, "==1234== text", is about.
std::optional<ProcessId> speaking_process(std::string_view line) {
  line.remove_prefix(line.starts_with('"') ? 1 : 0);
  if (!line.starts_with("==")) {
    return std::nullopt;
  }
  ProcessId process = 0;
  std::from_chars(line.data() + 2, line.data() + line.size(), process);
  return process;
}

/// Reads a log line by line. It may hold the program's output, and a table for each process.
class NvprofLog {
 public:
  void add_line(std::string_view line) {
    if (const std::optional<ProcessId> process = speaking_process(line)) {
      add_message(*process, line);
    } else if (std::optional<CsvTable> table = table_headed_by(line)) {
      table_ = std::move(table);
      units_.clear();
      trace_.captured.add(is_timeline(*table_) ? Activities{Activity::kernels, Activity::copies}
                                               : Activities{Activity::counters});
    } else if (table_) {
      table_->read_row(line);
      if (is_timeline(*table_) && units_.empty()) {
        units_ = read_nvprof_units(*table_);
      } else if (is_timeline(*table_)) {
        add_nvprof_work(trace_, *table_, units_, process_);
      } else if (!add_nvprof_counter(trace_, *table_)) {
        unread_.insert(trace_.names.intern(table_->text("Kernel")));
      }
    }
  }

  Trace finished() && {
    if (trace_.captured == Activities{}) {
      throw Error("", "this nvprof log has neither a GPU trace nor metrics as CSV",
                  k_nvprof_remedy);
    }
    // A kernel with other values is seen to lack this one. One with none would vanish from sums.
    for (const KernelCounter& counter : trace_.counters) {
      unread_.erase(counter.kernel);
    }
    if (!unread_.empty()) {
      trace_.losses.push_back(
          {"nvprof could read no counter of " + ellipsize(trace_.names[*unread_.begin()], 80),
           "they overflowed or are invalid; profile a smaller input"});
    }
    if (trace_.kernels.empty() && trace_.copies.empty() && trace_.memsets.empty() &&
        trace_.counters.empty() && unread_.empty()) {
      throw Error("", "this nvprof log is cut short after its header", k_nvprof_remedy);
    }
    drop_untimed_work(trace_);
    finish_profiler_trace(trace_);
    return std::move(trace_);
  }

 private:
  void add_message(ProcessId process, std::string_view line) {
    const auto says = [&](std::string_view words) {
      return line.find(words) != std::string_view::npos;
    };
    if (says("result:")) {
      process_ = process;
      table_.reset();
    } else if (says("invalid timestamps") || says("were dropped") || says("not recorded") ||
               says("received signal") || says("returned non-zero")) {
      trace_.losses.push_back(
          {fmt::format("nvprof reported: {}", trim(line.substr(line.rfind("==") + 2))),
           "record it again, as nvprof advises"});
    }
  }

  Trace trace_;
  /// Kernels with a counter that has no value.
  std::set<NameId> unread_;
  ProcessId process_ = 0;
  std::optional<CsvTable> table_;
  NvprofUnits units_;
};

Trace read_nvprof_log(const Path& path) {
  NvprofLog log;
  for_each_line(path, read_whole(path), k_nvprof_remedy,
                [&](std::string_view line) { log.add_line(line); });
  return std::move(log).finished();
}

bool is_nvprof_log(const Candidate& file) {
  return std::ranges::any_of(split_at_any(file.head, "\r\n"), [](std::string_view line) {
    const bool is_banner = line.find("== NVPROF is profiling") != std::string_view::npos ||
                           line.find("== Profiling result:") != std::string_view::npos;
    return (is_banner && speaking_process(line)) || table_headed_by(line);
  });
}

}  // namespace

DeviceId nvprof_device(Trace& trace, const CsvTable& table) {
  // A migration between GPUs may name only its two ends.
  const bool has_ends = table.text("Device").empty() && table.has("Src Dev");
  std::string name = table.text(has_ends ? "Src Dev" : "Device");
  const std::optional<DeviceId> id = take_bracketed(name, " (", ')');
  if (!id) {
    throw Error("", fmt::format("'{}' is not a device's name and number", name));
  }
  if (std::ranges::count(trace.devices, *id, &Device::id) == 0) {
    trace.devices.push_back({*id, name});
  }
  return *id;
}

std::optional<std::uint32_t> take_bracketed(std::string& text, std::string_view open, char close) {
  const std::size_t start = text.rfind(open);
  if (start == std::string::npos || !text.ends_with(close)) {
    return std::nullopt;
  }
  const auto number = parse_digits<std::uint32_t>({&text[start + open.size()], &text.back()});
  text.resize(number ? start : text.size());
  return number;
}

std::optional<double> nvprof_bytes_in(std::string_view unit) {
  static constexpr auto units = std::to_array<std::string_view>({"B", "KB", "MB", "GB", "TB"});
  const auto* found = std::ranges::find(units, unit);
  return found == units.end() ? std::nullopt
                              : std::optional(std::pow(1024.0, found - units.begin()));
}

Importer nvprof_log_importer() {
  return {"nvprof-csv", "nvprof CSV log of --print-gpu-trace, --metrics or --events", is_nvprof_log,
          read_nvprof_log};
}

}  // namespace perfgate
