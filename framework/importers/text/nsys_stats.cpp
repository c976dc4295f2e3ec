#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/common/input.hpp"
#include "framework/importers/common/profiler_trace.hpp"
#include "framework/importers/text/importers.hpp"
#include "framework/importers/text/nsys_stats_rows.hpp"
#include "framework/importers/text/profiler_units.hpp"

namespace perfgate {
namespace {

using RunSums = std::map<std::string, double, std::less<>>;

constexpr const char* k_nsys_stats_remedy =
    "write it with 'nsys stats --format csv --report cuda_gpu_kern_sum', or give the .nsys-rep or "
    "its SQLite export, which hold more";

/// The line that comes before each report, and before the export that they are made from.
bool is_nsys_banner(std::string_view line) {
  return glob_match("Processing [*] with [*]*", line) ||
         glob_match("Running [*.py *.sqlite]*", line) ||
         line.starts_with("Generating SQLite file ");
}

struct NsysLog {
  void add_line(std::string_view line) {
    ends_in_banner = is_nsys_banner(line);
    if (ends_in_banner) {
      in_report = false;
    } else if (line.starts_with("ERROR: ")) {
      trace.losses.push_back({"nsys stats reported: " + ellipsize(line.substr(7), 300),
                              "mend that, and write the reports again"});
    } else if (line.starts_with("SKIPPED: ")) {
      lacks_kernels |= line.find("CUDA kernel data") != std::string_view::npos;
      lacks_copies |= line.find("GPU memory data") != std::string_view::npos;
    } else if (std::optional<NsysReport> report = NsysReport::headed_by(line, mark)) {
      if (report->is_garbled()) {
        throw Error("", "this summary lacks a column, or has one that nsys does not write");
      }
      if (report->kind() == NsysReport::Kind::timeline && trace.captured.has(Activity::kernels)) {
        throw Error("", "a second GPU trace starts here", "keep each run in a file of its own");
      }
      if (report->kind() == NsysReport::Kind::timeline) {
        trace.captured.add({Activity::kernels, Activity::copies});
      }
      reports.push_back(*std::move(report));
      in_report = true;
    } else if (in_report) {
      reports.back().add_line(line, trace);
    }
  }

  DecimalMark mark;
  Trace trace;
  std::vector<NsysReport> reports;
  bool in_report = false;
  bool ends_in_banner = false;
  /// What nsys said the recording has none of.
  bool lacks_kernels = false;
  bool lacks_copies = false;
};

/// Reports overlap, and those of one recording agree.
RunSums common_sums(const std::vector<NsysReport>& reports) {
  double rounding = 0;
  for (const NsysReport& report : reports) {
    rounding = std::max(rounding, report.rounding());
    const auto time = report.sums().find("kernel_time");
    if (time != report.sums().end()) {
      require_fine_rounding(report.rounding(), time->second, "--timeunit ns");
    }
  }
  RunSums sums;
  for (const NsysReport& report : reports) {
    for (const auto& [name, value] : report.sums()) {
      const double first = sums.try_emplace(name, value).first->second;
      if (std::abs(value - first) > (name.ends_with("_time") ? 2 * rounding : 0)) {
        throw Error("", fmt::format("its reports disagree on {}, so they are not of one run", name),
                    "keep each run in a file of its own");
      }
    }
  }
  return sums;
}

/// No report lists the kernels of a graph that was traced as a whole, as nsys does by default. It
/// shows where graphs were replayed, and yet no more kernels ran than were launched one by one.
bool hides_graph_kernels(const RunSums& sums) {
  return sums.contains("kernel_count") && sums.contains(k_launch_calls) &&
         sums.at("graph_launch_count") > sums.at(k_graphs_made) &&
         sums.at("kernel_count") <= sums.at(k_launch_calls);
}

void add_nsys_losses(NsysLog& log, const RunSums& sums) {
  std::vector<Problem>& losses = log.trace.losses;
  for (const NsysReport& report : log.reports) {
    if (const std::optional<double> share = report.odd_share(); share && !report.sums().empty()) {
      losses.push_back({fmt::format("the rows of a report come to {} of its time",
                                    format_value(*share, Unit::fraction)),
                        "keep each report whole, as nsys wrote it"});
      break;
    }
  }
  const bool ends_in_header = log.in_report && log.reports.back().empty() &&
                              log.reports.back().kind() != NsysReport::Kind::unused;
  if (log.ends_in_banner || ends_in_header) {
    losses.push_back({"the file ends before the rows of its last report",
                      "keep each report whole, as nsys wrote it"});
  }
  if (hides_graph_kernels(sums)) {
    losses.push_back({"CUDA graphs were traced as a whole, so the reports lack their kernels",
                      "record with --cuda-graph-trace node, or give the SQLite export"});
  }
  if (log.lacks_kernels && !sums.contains("kernel_count")) {
    losses.push_back({"nsys recorded no kernels",
                      "check that the program uses the GPU, and that nsys supports its driver"});
  }
}

Trace read_nsys_stats(const Path& path) {
  const std::string text = read_whole(path);
  NsysLog log{decimal_mark_in(text)};
  for_each_line(path, text, k_nsys_stats_remedy,
                [&](std::string_view line) { log.add_line(line); });
  Trace& trace = log.trace;
  RunSums sums = common_sums(log.reports);
  if (sums.empty() && trace.copies.empty()) {
    throw Error("",
                "this output of nsys stats has no report on kernels, copies or CUDA calls as CSV",
                k_nsys_stats_remedy);
  }
  add_nsys_losses(log, sums);
  if (sums.contains("memcpy_bytes") && sums["memcpy_bytes"] == 0 && sums["memcpy_count"] > 0) {
    sums.erase("memcpy_bytes");
  }
  if (log.lacks_copies && sums.contains("kernel_count")) {
    for (const char* metric : {"memcpy_count", "memcpy_time", "memcpy_bytes", "h2d_bytes",
                               "d2h_bytes", "d2d_bytes", "p2p_bytes"}) {
      sums.try_emplace(metric, 0);
    }
  }

  // A timeline has its own figures for kernels and copies, and tallies have those for kernels.
  const bool has_timeline = trace.captured.has(Activity::kernels);
  std::erase_if(sums, [&](const auto& sum) {
    const auto& [name, value] = sum;
    return std::isnan(value) || name == k_launch_calls || name == k_graphs_made ||
           name.starts_with("kernel_") ||
           (has_timeline && (name.starts_with("memcpy_") || name.ends_with("_bytes")));
  });
  trace.tallies.metrics = std::move(sums);
  if (!has_timeline) {
    trace.captured.add(Activity::tallies);
    // The longest has launch shapes, if any has.
    trace.tallies.kernels = std::ranges::max_element(log.reports, {}, [](const NsysReport& report) {
                              return report.kernels().size();
                            })->kernels();
  }
  drop_untimed_work(trace);
  finish_profiler_trace(trace);
  return std::move(trace);
}

bool is_nsys_stats(const Candidate& file) {
  return !trim(file.head).starts_with('{') &&
         std::ranges::any_of(split_at_any(file.head, "\r\n"), [](std::string_view line) {
           // A header by itself may be of anybody's table of times.
           const std::optional<NsysReport> report =
               NsysReport::headed_by(line, DecimalMark::unknown);
           return is_nsys_banner(line) ||
                  (report && (report->kind() != NsysReport::Kind::unused ||
                              line.find("Time (ns)") != std::string_view::npos)) ||
                  glob_match("*Time*(%)*Total Time*", line.substr(0, 60));
         });
}

}  // namespace

Importer nsys_stats_importer() {
  return {"nsys-csv", "CSV of nsys stats: summaries of kernels, copies and calls, or the GPU trace",
          is_nsys_stats, read_nsys_stats};
}

}  // namespace perfgate
