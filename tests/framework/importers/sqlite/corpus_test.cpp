#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

#include "framework/importers/sqlite/importers.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/trace/trace_view.hpp"
#include "tests/framework/importers/sqlite/databases.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/files.hpp"

namespace perfgate {
namespace {

using Json = nlohmann::json;

void expect_kernels(const Trace& trace, const Json& expected) {
  std::map<std::string, std::pair<std::int64_t, int>> totals;
  std::int64_t time = 0;
  for (const Kernel& kernel : trace.kernels) {
    auto& [total, count] = totals[trace.names[kernel.name]];
    total += kernel.time.duration().count();
    time += kernel.time.duration().count();
    ++count;
  }
  EXPECT_EQ(trace.kernels.size(), expected.at("kernel_count"));
  EXPECT_EQ(time, expected.at("kernel_time_ns"));
  ASSERT_EQ(totals.size(), expected.at("distinct_kernels"));
  const auto top =
      std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; });
  EXPECT_EQ(
      (Json{{"name", top->first}, {"time_ns", top->second.first}, {"count", top->second.second}}),
      expected.at("top_kernel"));
}

void expect_transfers(const Trace& trace, const Json& expected) {
  const std::map<std::string, CopyKind> kinds{{"h2d", CopyKind::h2d},
                                              {"d2h", CopyKind::d2h},
                                              {"d2d", CopyKind::d2d},
                                              {"p2p", CopyKind::p2p}};
  for (const auto& [name, kind] : kinds) {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    for (const Copy& copy : trace.copies) {
      count += copy.kind == kind ? 1 : 0;
      bytes += copy.kind == kind ? copy.bytes.value() : 0;
    }
    EXPECT_EQ((Json{{"count", count}, {"bytes", bytes}}), expected.at("memcpy").at(name)) << name;
  }
  EXPECT_EQ(trace.memsets.size(), expected.at("memset_count"));
}

void expect_device_times(const Trace& trace, const Json& expected) {
  Json busy;
  Json span;
  const TraceView all = select_window(trace, {}).value();
  for (const auto& [device, load] : all.loads()) {
    busy[std::to_string(device)] = load.busy.count();
    span[std::to_string(device)] = load.span.count();
  }
  const Json graphs = expected.value("graph_trace", Json::object());
  EXPECT_EQ(busy, graphs.value("gpu_busy_ns_with_graphs", expected.at("gpu_busy_ns")));
  EXPECT_EQ(span, graphs.value("gpu_span_ns_with_graphs", expected.at("gpu_span_ns")));
}

class SqliteCorpus : public test::WithDatabases {
 protected:
  void SetUp() override {
    const std::optional<Path> index = test::corpus_file("expected.json");
    if (!index) {
      GTEST_SKIP() << "the corpus of other tools' files is absent";
    }
    files_ = Json::parse(read_file(*index)).at("files");
  }

  /// Calls `check` with the path and the expected figures of each file in `folder`.
  void for_each_file(const std::string& folder, const auto& check) {
    int seen = 0;
    for (const auto& entry : files_.items()) {
      if (entry.key().starts_with(folder)) {
        SCOPED_TRACE(entry.key());
        check(test::corpus_file(entry.key()).value(), entry.value());
        ++seen;
      }
    }
    EXPECT_GT(seen, 0);
  }

  void expect_figures(const Importer& importer, const std::string& folder) {
    for_each_file(folder, [&](const Path& file, const Json& expected) {
      EXPECT_TRUE(recognises(importer, file));
      const Trace trace = importer.read(file);
      expect_kernels(trace, expected);
      expect_transfers(trace, expected);
      expect_device_times(trace, expected);
      EXPECT_TRUE(trace.losses.empty());
      EXPECT_TRUE(trace.captured.covers(
          {Activity::kernels, Activity::copies, Activity::calls, Activity::ranges}));
      EXPECT_NE(trace.kernels.back().launch, k_no_launch);
      EXPECT_TRUE(test::event_lines(nsys_importer().read(exported(trace))) ==
                  test::event_lines(trace));
    });
  }

 private:
  Json files_;
};

TEST_F(SqliteCorpus, NsysFilesGiveTheExpectedFigures) {
  expect_figures(nsys_importer(), "nsys/");
}

TEST_F(SqliteCorpus, NvprofFilesGiveTheExpectedFigures) {
  expect_figures(nvprof_database_importer(), "nvprof-db/");
}

// The publishers redacted most values, so each place that holds them gets a secret to look for.
TEST_F(SqliteCorpus, NoRecordedEnvironmentReachesATraceOrItsExport) {
  for_each_file("nsys/", [&](const Path& file, const Json&) {
    write_file(path("marked"), read_file(file));
    {
      sqlite::Database marked = sqlite::Database::draft(path("marked"));
      marked.execute(
          "UPDATE StringIds SET value = 'TOKEN=hunter2' WHERE value GLOB '*REDACTED*' OR value "
          "GLOB '*PATH=*';"
          "UPDATE TARGET_INFO_SYSTEM_ENV SET value = 'TOKEN=hunter2' WHERE name LIKE "
          "'%Environment%'");
      if (marked.has_table("META_DATA_CAPTURE")) {
        marked.execute(
            "UPDATE META_DATA_CAPTURE SET value = 'TOKEN=hunter2' WHERE name LIKE '%ENVIRONMENT%'");
      }
    }
    ASSERT_NE(read_file(path("marked")).find("hunter2"), std::string::npos);
    const Trace trace = nsys_importer().read(path("marked"));
    EXPECT_TRUE(trace == nsys_importer().read(file));
    EXPECT_EQ(read_file(exported(trace)).find("hunter2"), std::string::npos);
  });
}

}  // namespace
}  // namespace perfgate
