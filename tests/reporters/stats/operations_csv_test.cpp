#include "reporters/stats/operations_csv.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include "framework/system/atomic_file.hpp"
#include "reporters/document/csv.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using Record = std::map<std::string, std::string>;

std::vector<std::vector<std::string>> parse_rfc4180(std::string_view csv) {
  std::vector<std::vector<std::string>> lines{{""}};
  bool quoted = false;
  for (std::size_t i = 0; i < csv.size(); ++i) {
    if (quoted && csv.substr(i, 2) == "\"\"") {
      lines.back().back() += csv[i++];
    } else if (csv[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && csv[i] == ',') {
      lines.back().emplace_back();
    } else if (!quoted && csv.substr(i, 2) == "\r\n") {
      lines.push_back({""});
      ++i;
    } else {
      lines.back().back() += csv[i];
    }
  }
  lines.pop_back();
  return lines;
}

std::vector<Record> exported_records(const Trace& trace) {
  const TemporaryFolder folder;
  AtomicFile file(folder.path() / "operations.csv");
  write_operations_csv(trace, file);
  const auto lines = parse_rfc4180(read_file(file.draft()));
  std::vector<Record> records(lines.size() - 1);
  for (std::size_t row = 1; row < lines.size(); ++row) {
    EXPECT_EQ(lines[row].size(), lines[0].size());
    for (std::size_t i = 0; i < lines[0].size(); ++i) {
      records[row - 1][lines[0][i]] = lines[row].at(i);
    }
  }
  return records;
}

std::string fields_of(const Record& record, const std::vector<std::string>& keys) {
  std::string fields;
  for (const std::string& key : keys) {
    fields += record.at(key) + '|';
  }
  return fields;
}

std::string as_text_cell(const std::string& text) {
  return text.starts_with('=') ? '\'' + text : text;
}

std::string enclosing_by_scan(const Trace& trace, const Operation& work) {
  const Nanos launched = launch_time(trace, work);
  std::string path;
  for (const Span& range : ranges_in(trace)) {
    if (range.process == work.process && range.time.start <= launched &&
        launched < range.time.end) {
      path += (path.empty() ? "" : " > ") + trace.names[range.name];
    }
  }
  return as_text_cell(path);
}

std::multiset<std::string> expected_fields(const Trace& trace) {
  std::multiset<std::string> expected;
  const auto add = [&](const char* kind, const Operation& work, const std::string& name,
                       const std::string& bytes) {
    expected.insert(fmt::format(
        "{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|", kind, as_text_cell(name), bytes, work.time.start.count(),
        work.time.duration().count(), work.device, work.stream, work.process,
        work.launch == k_no_launch ? "" : std::to_string(launch_time(trace, work).count()),
        enclosing_by_scan(trace, work)));
  };
  for (const Kernel& kernel : trace.kernels) {
    add("kernel", kernel, trace.names[kernel.name], "");
  }
  for (const Copy& copy : trace.copies) {
    add("memcpy", copy, "", copy.bytes ? std::to_string(*copy.bytes) : "");
  }
  for (const Memset& memset : trace.memsets) {
    add("memset", memset, "", memset.bytes ? std::to_string(*memset.bytes) : "");
  }
  for (const GraphRun& graph : trace.graph_runs) {
    add("graph", graph, "", "");
  }
  return expected;
}

TEST(OperationsCsv, ParsesBackToTheSameOperationsInOrderOfStart) {
  EXPECT_TRUE(rc::check([] {
    const Trace trace = arbitrary_trace();
    std::multiset<std::string> parsed;
    std::vector<std::int64_t> starts;
    for (const Record& record : exported_records(trace)) {
      parsed.insert(fields_of(record, {"kind", "name", "bytes", "start_ns", "duration_ns", "device",
                                       "stream", "process", "launch_ns", "ranges"}));
      starts.push_back(std::stoll(record.at("start_ns")));
    }
    RC_ASSERT(parsed == expected_fields(trace));
    RC_ASSERT(std::ranges::is_sorted(starts));
  }));
}

TEST(OperationsCsv, FillsOnlyTheFieldsThatApplyAndAreKnown) {
  const auto records = exported_records(TraceBuilder{}
                                            .range("inner", 1ns, 3ns)
                                            .range("outer", 1ns, 9ns)
                                            .shape({{4, 5, 6}, {7, 8, 9}, 32, 10, 20})
                                            .launch("_Z4stepPf", 1ns, 20ns, 25ns)
                                            .no_launch()
                                            .copy(CopyKind::d2h, std::nullopt, 30ns, 31ns)
                                            .build());
  const std::vector<std::string> keys{
      "short_name", "correlation",          "bytes", "direction", "host_memory", "grid_z",
      "block_x",    "dynamic_shared_bytes", "graph", "ranges"};
  ASSERT_EQ(records.size(), 2U);
  EXPECT_EQ(fields_of(records[0], keys), "step|1||||6|7|20||outer > inner|");
  EXPECT_EQ(fields_of(records[1], keys), "|||d2h|pinned||||||");
}

TEST(OperationsCsv, KeepsEveryRowOfATraceLargerThanItsBuffer) {
  TraceBuilder builder;
  for (int i = 0; i < 300; ++i) {
    builder.kernel(std::string(400, 'k'), i * 1us, i * 1us + 1ns);
  }
  EXPECT_EQ(exported_records(builder.build()).size(), 300U);
}

TEST(CsvField, KeepsSpreadsheetsFromRunningText) {
  for (const std::string formula : {"=1", "+1", "-1", "@a", "\t1"}) {
    EXPECT_EQ(doc::csv_field(formula), '\'' + formula);
  }
  EXPECT_EQ(doc::csv_field("\r=1"), "' =1");
  EXPECT_EQ(doc::csv_field("\x1b[0m=1"), "'=1");
  EXPECT_EQ(doc::csv_field("a=1"), "a=1");
  EXPECT_EQ(doc::csv_field(""), "");
}

TEST(OperationsCsv, ABatchIsOneRowWithItsCount) {
  Trace trace = TraceBuilder{}.copy(CopyKind::h2d, 64, 1ns, 2ns).kernel("k", 3ns, 4ns).build();
  trace.copies[0].count = 16;
  const std::vector<Record> records = exported_records(trace);
  EXPECT_EQ(records.at(0).at("count"), "16");
  EXPECT_EQ(records.at(1).at("count"), "1");
}

}  // namespace
}  // namespace perfgate::test
