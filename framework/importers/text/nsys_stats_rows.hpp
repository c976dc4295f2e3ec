#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "framework/importers/text/csv.hpp"
#include "framework/importers/text/local_numbers.hpp"
#include "framework/model/trace.hpp"

namespace perfgate {

/// One of the reports of `nsys stats`. Mistakes throw an Error without a place.
class NsysReport {
 public:
  enum class Kind {
    /// cuda_gpu_kern_sum and cuda_gpu_kern_gb_sum.
    kernels,
    /// cuda_gpu_sum and cuda_api_gpu_sum, whose rows have categories.
    mixed,
    copy_time,
    copy_size,
    /// cuda_api_sum and cuda_api_trace, or those of other libraries, which look the same.
    calls,
    /// cuda_gpu_trace.
    timeline,
    unused,
  };

  /// The report that `line` is the header of, in any version.
  static std::optional<NsysReport> headed_by(std::string_view line, DecimalMark mark);

  /// Passes over a line that is no row. The work of a timeline goes to `trace`.
  void add_line(std::string_view line, Trace& trace);

  Kind kind() const { return kind_; }
  /// Whether it is a summary of none of the kinds that nsys writes.
  bool is_garbled() const;
  bool empty() const { return rows_ == 0; }
  /// Empty for a timeline.
  const std::vector<KernelTally>& kernels() const { return kernels_; }
  /// The sums over its rows, by the name of a metric, or of something else that is counted. One is
  /// NaN if rounding left it unknown.
  const std::map<std::string, double, std::less<>>& sums() const { return sums_; }
  /// The most that rounding can have moved a sum of times, in nanoseconds.
  double rounding() const { return static_cast<double>(rows_) * resolution_ / 2; }
  /// What the rows' shares of the time come to, as a fraction, if rounding cannot explain it.
  std::optional<double> odd_share() const;

 private:
  NsysReport(CsvTable table, std::map<std::string, std::string> units, DecimalMark mark);

  void add_row(Trace& trace);
  void add_kernels(Trace& trace, const std::string& name);
  void add_copies(const std::string& name);
  void add_calls(const std::string& name);
  void add_work(Trace& trace, const std::string& name);
  void count_kernels(std::uint64_t launches, Nanos time);

  double number(const std::string& heading, double most, bool is_whole) const;
  Nanos time(const std::string& heading) const;
  std::optional<std::uint64_t> bytes(const std::string& heading) const;
  std::optional<std::uint64_t> bytes_copied(Nanos duration) const;
  std::uint64_t events() const;

  /// Its headings are without their units.
  CsvTable table_;
  std::map<std::string, std::string> units_;
  DecimalMark mark_;
  Kind kind_;
  double resolution_ = 0;

  std::size_t rows_ = 0;
  double percent_ = 0;
  bool has_whole_percents_ = true;
  std::vector<KernelTally> kernels_;
  std::map<std::string, double, std::less<>> sums_;
  /// What tells a row of calls from a second record of the same.
  std::set<std::string> calls_seen_;
};

/// The sum of kernel launch calls, and of graphs made ready, among `NsysReport::sums`.
inline constexpr const char* k_launch_calls = "launch calls";
inline constexpr const char* k_graphs_made = "graphs made";

}  // namespace perfgate
