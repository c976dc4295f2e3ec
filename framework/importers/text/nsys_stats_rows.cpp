#include "framework/importers/text/nsys_stats_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/importers/common/copy_names.hpp"
#include "framework/importers/common/dimensions.hpp"
#include "framework/importers/text/nvprof_rows.hpp"
#include "framework/importers/text/profiler_units.hpp"

namespace perfgate {
namespace {

using ReportKind = NsysReport::Kind;

constexpr double k_most_in_a_row = 4e18;
/// What it is added to is unknown too, and fails every comparison.
constexpr double k_unknown_sum = std::numeric_limits<double>::quiet_NaN();

/// "Total Time" and "ns" for "Total Time (ns)", "Total Time(ns)" or "Total Time:dur_ns".
std::pair<std::string, std::string> split_unit(std::string_view heading) {
  const std::size_t cut = std::min(heading.find_first_of("(:"), heading.size());
  const std::vector<std::string_view> words = split_at_any(heading.substr(cut), "():_");
  return {std::string(trim(heading.substr(0, cut))),
          std::string(words.empty() ? "" : words.back())};
}

CsvTable without_units(const CsvTable& table) {
  std::vector<std::string> headings;
  for (const std::string& heading : table.headings()) {
    headings.push_back(split_unit(heading).first);
  }
  return {std::move(headings), table.separator()};
}

ReportKind report_kind(const CsvTable& table) {
  const auto has = [&](auto... headings) { return (table.has(headings) && ...); };
  if (has("Start", "Duration", "GrdX", "Strm", "Name")) {
    return ReportKind::timeline;
  }
  if (has("Total Time", "Category", "Operation", "Instances")) {
    return ReportKind::mixed;
  }
  if (has("Operation") && (has("Count") || has("Operations")) &&
      (has("Total") || has("Total Time"))) {
    return has("Total") ? ReportKind::copy_size : ReportKind::copy_time;
  }
  if (has("Total Time", "Num Calls", "Name") ||
      has("Start", "Duration", "Result", "CorrID", "Name")) {
    return ReportKind::calls;
  }
  // MPI's summary has a source.
  return has("Total Time", "Instances", "Name") && !has("Source") ? ReportKind::kernels
                                                                  : ReportKind::unused;
}

/// Any report gives some unit in its headings.
bool is_nsys_table(const CsvTable& table) {
  const auto has_unit = [](const std::string& heading) {
    const std::string unit = split_unit(heading).second;
    return unit == "%" || nanoseconds_in(unit) || bytes_in(unit);
  };
  return report_kind(without_units(table)) != ReportKind::unused ||
         (table.headings().size() > 3 && std::ranges::count_if(table.headings(), has_unit) > 1);
}

bool is_nsys_copy(std::string_view name) {
  return name.starts_with("[CUDA ") && lower_case(name).find("memcpy") != std::string::npos;
}

CopyKind nsys_copy_kind(std::string_view name) {
  const CopyKind kind = copy_kind_from_name(name);
  // A page never moves within a device.
  const bool migrates = name.find("Unified") != std::string_view::npos;
  return kind == CopyKind::d2d && migrates ? CopyKind::p2p : kind;
}

}  // namespace

NsysReport::NsysReport(CsvTable table, std::map<std::string, std::string> units, DecimalMark mark)
    : table_(std::move(table)),
      units_(std::move(units)),
      mark_(mark_for(table_, mark)),
      kind_(report_kind(table_)) {
  // Milliseconds and seconds are printed with four decimals, and other units to the nanosecond.
  for (const char* heading : {"totaltime", "start", "duration"}) {
    const double unit = nanoseconds_in(units_[heading]).value_or(1);
    resolution_ = std::max(resolution_, unit < 1e6 ? 0 : unit / 1e4);
  }
}

std::optional<NsysReport> NsysReport::headed_by(std::string_view line, DecimalMark mark) {
  // Most rows start with a number.
  if (line.find_first_of("0123456789") == line.find_first_not_of("\" ")) {
    return std::nullopt;
  }
  const std::optional<CsvTable> table = CsvTable::headed_by(line, is_nsys_table);
  if (!table) {
    return std::nullopt;
  }
  std::map<std::string, std::string> units;
  for (const std::string& heading : table->headings()) {
    auto [name, unit] = split_unit(heading);
    units[heading_key(name)] = std::move(unit);
  }
  return NsysReport(without_units(*table), std::move(units), mark);
}

bool NsysReport::is_garbled() const {
  // The unused ones are of ranges, of MPI and of OpenMP.
  return kind_ == Kind::unused && table_.has("Time") && !table_.has("Range") &&
         !table_.has("Source") && !(table_.has("Count") && table_.has("Name"));
}

void NsysReport::add_line(std::string_view line, Trace& trace) {
  const bool starts_with_number =
      line.find_first_of("0123456789") == line.find_first_not_of("\" ") &&
      line.find(table_.separator()) != std::string_view::npos;
  if (kind_ == Kind::unused || (!starts_with_number && !table_.try_row(line))) {
    return;
  }
  table_.read_row(line);
  add_row(trace);
  ++rows_;
  if (table_.has("Time")) {
    const std::string_view share = table_.text("Time");
    const double percent =
        parse_local_number(share.substr(0, share.find('%')), mark_).value_or(k_unknown_sum);
    percent_ += percent;
    has_whole_percents_ &= percent == std::floor(percent);
  }
}

std::optional<double> NsysReport::odd_share() const {
  // In some locales nsys drops the fractions.
  const double slack = 1 + static_cast<double>(rows_) * (has_whole_percents_ ? 1 : 0.05);
  return table_.has("Time") && rows_ > 0 && std::abs(percent_ - 100) > slack
             ? std::optional(percent_ / 100)
             : std::nullopt;
}

void NsysReport::add_row(Trace& trace) {
  const std::string& name = table_.text(table_.has("Operation") ? "Operation" : "Name");
  if (name.empty()) {
    throw Error("", "this row has no name");
  }
  const std::string& category = table_.text("Category");
  if (kind_ == Kind::timeline) {
    add_work(trace, name);
  } else if (kind_ == Kind::kernels || category == "CUDA_KERNEL") {
    add_kernels(trace, name);
  } else if (kind_ == Kind::calls || category == "CUDA_API") {
    add_calls(name);
  } else if (kind_ != Kind::mixed || category == "MEMORY_OPER") {
    add_copies(name);
  } else {
    throw Error("", fmt::format("'{}' is not a category of nsys", category));
  }
}

void NsysReport::count_kernels(std::uint64_t launches, Nanos time) {
  sums_["kernel_count"] += static_cast<double>(launches);
  sums_["kernel_time"] += static_cast<double>(time.count());
}

void NsysReport::add_kernels(Trace& trace, const std::string& name) {
  const LaunchShape shape{parse_dimensions(table_.text("GridXYZ")),
                          parse_dimensions(table_.text("BlockXYZ"))};
  const KernelTally& tally = kernels_.emplace_back(KernelTally{
      trace.names.intern(name), trace.shapes.intern(shape), 0, events(), time("Total Time")});
  count_kernels(tally.launches, tally.time);
}

void NsysReport::add_copies(const std::string& name) {
  // A row of memsets shows that there were no other copies.
  const double share = is_nsys_copy(name) ? 1 : 0;
  sums_["memcpy_count"] += share * static_cast<double>(events());
  if (kind_ != Kind::copy_size) {
    sums_["memcpy_time"] += share * static_cast<double>(time("Total Time").count());
    return;
  }
  // Old versions do not give the unit.
  if (units_.at("total").empty()) {
    return;
  }
  const double size = share * static_cast<double>(bytes("Total").value_or(0));
  sums_["memcpy_bytes"] += size;
  // Copies that were rounded to nothing moved some bytes all the same.
  const double known = size > 0 ? size : k_unknown_sum;
  for (const auto& [metric, kind] :
       {std::pair("h2d_bytes", CopyKind::h2d), std::pair("d2h_bytes", CopyKind::d2h),
        std::pair("d2d_bytes", CopyKind::d2d), std::pair("p2p_bytes", CopyKind::p2p)}) {
    sums_[metric] += kind == nsys_copy_kind(name) ? known : 0;
  }
}

void NsysReport::add_calls(const std::string& name) {
  const std::string_view plain = wire::plain_call_name(name);
  const bool is_traced = table_.has("CorrID");
  const std::uint64_t calls = is_traced ? 1 : events();
  // Old versions record a call twice, with and without the version in its name.
  const std::string identity =
      fmt::format("{} {} {} {}", plain, calls, table_.text("Pid"), table_.text("CorrID"));
  if (!name.starts_with("cu") || !calls_seen_.insert(identity).second) {
    return;
  }
  const SpanKind kind = wire::classify_call(plain);
  const auto count_if = [&](bool holds) { return holds ? static_cast<double>(calls) : 0; };
  sums_["sync_count"] += count_if(kind == SpanKind::sync);
  sums_["alloc_count"] += count_if(kind == SpanKind::alloc);
  sums_["graph_launch_count"] += count_if(kind == SpanKind::graph_launch);
  sums_[k_launch_calls] += count_if(kind == SpanKind::launch);
  sums_[k_graphs_made] += count_if(plain.find("GraphInstantiate") != std::string_view::npos);
  const Nanos spent = time(is_traced ? "Duration" : "Total Time");
  sums_["sync_time"] += kind == SpanKind::sync ? static_cast<double>(spent.count()) : 0;
}

void NsysReport::add_work(Trace& trace, const std::string& name) {
  const auto small = [&](const std::string& heading) {
    return static_cast<std::uint32_t>(
        table_.text(heading).empty() ? 0 : number(heading, UINT32_MAX, true));
  };
  const Nanos start = time("Start");
  std::string model = table_.text("Device");
  const std::optional<DeviceId> device = take_bracketed(model, " (", ')');
  if (device && std::ranges::count(trace.devices, *device, &Device::id) == 0) {
    trace.devices.push_back({*device, model});
  }
  const Operation work{.time = {start, start + time("Duration")},
                       .device = device.value_or(parse_digits<DeviceId>(model).value_or(0)),
                       .stream = small("Strm"),
                       .correlation = small("CorrId")};
  if (!table_.text("GrdX").empty()) {
    const LaunchShape shape{{small("GrdX"), small("GrdY"), small("GrdZ")},
                            {small("BlkX"), small("BlkY"), small("BlkZ")},
                            small("Reg/Trd"),
                            static_cast<std::uint32_t>(bytes("StcSMem").value_or(0)),
                            static_cast<std::uint32_t>(bytes("DymSMem").value_or(0))};
    trace.kernels.push_back({work, trace.names.intern(name), trace.shapes.intern(shape)});
    count_kernels(1, work.time.duration());
  } else if (is_nsys_copy(name)) {
    const CopyKind kind = nsys_copy_kind(name);
    trace.copies.push_back({work, kind,
                            host_memory_of(kind, table_.text("SrcMemKd"), table_.text("DstMemKd")),
                            bytes_copied(work.time.duration())});
  } else if (name.starts_with("[CUDA memset")) {
    trace.memsets.push_back({work, bytes_copied(work.time.duration())});
  } else {
    throw Error("",
                fmt::format("'{}' is neither a kernel, a copy nor a memset", ellipsize(name, 80)));
  }
}

double NsysReport::number(const std::string& heading, double most, bool is_whole) const {
  return local_number(table_, heading, is_whole ? DecimalMark::none : mark_, most);
}

Nanos NsysReport::time(const std::string& heading) const {
  const std::string& unit = units_.at(heading_key(heading));
  const std::optional<double> factor = unit.empty() ? 1 : nanoseconds_in(unit);
  if (!factor) {
    throw Error("", fmt::format("the unit of '{}' is '{}', which is none of time", heading, unit));
  }
  return Nanos(std::llround(number(heading, k_most_in_a_row / *factor, factor == 1) * *factor));
}

std::optional<std::uint64_t> NsysReport::bytes(const std::string& heading) const {
  if (table_.text(heading).empty()) {
    return std::nullopt;
  }
  const std::string& unit = units_.at(heading_key(heading));
  const std::optional<double> factor = unit.empty() ? 1 : bytes_in(unit);
  if (!factor) {
    throw Error("", fmt::format("the unit of '{}' is '{}', which is none of size", heading, unit));
  }
  return std::llround(number(heading, k_most_in_a_row / *factor, factor == 1) * *factor);
}

/// Megabytes are rounded to a kilobyte, but the throughput has the digits that they lack.
std::optional<std::uint64_t> NsysReport::bytes_copied(Nanos duration) const {
  const std::optional<std::uint64_t> rounded = bytes("Bytes");
  if (!rounded || bytes_in(units_.at("bytes")) != 1e6) {
    return rounded;
  }
  if (!table_.text("Throughput").empty() && lower_case(units_.at("throughput")).starts_with("mb")) {
    // nsys multiplies the size by the whole number of such copies that fit in a second.
    const double exact = number("Throughput", 1e12, false) * 1e6 /
                         std::floor(1e9 / static_cast<double>(duration.count()));
    if (std::abs(exact - static_cast<double>(*rounded)) <= 500 && exact >= 0.5) {
      return std::llround(exact);
    }
  }
  return rounded == 0 ? std::nullopt : rounded;
}

std::uint64_t NsysReport::events() const {
  for (const char* heading : {"Instances", "Num Calls", "Count"}) {
    if (table_.has(heading)) {
      return whole_number(table_, heading);
    }
  }
  return whole_number(table_, "Operations");
}

}  // namespace perfgate
