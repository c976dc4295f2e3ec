#include <gtest/gtest.h>

#include "framework/importers/import.hpp"
#include "reporters/export/chrome/chrome.hpp"
#include "reporters/export/exporter.hpp"
#include "reporters/export/sqlite/sqlite.hpp"
#include "tests/framework/formats/stored.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

/// In version 1 the rank is a mark in our domain. The other mark is the user's, and stays one.
Trace stored_example() {
  TraceBuilder builder;
  builder.captured(Activities::from_bits(127)).usage({{0us, 100us}, 7us, 4096}).rank(3);
  builder.mark("Rank 5", 2us).range("DataLoader.__next__", 3us, 9us).os_call("poll", 4us, 5us);
  builder.call("cuLaunchKernel", 10us, 11us).kernel("k", 12us, 20us);
  builder.no_launch().copy(CopyKind::d2h, 64, 21us, 22us).memory(512, 5us);
  Trace trace = builder.build();
  trace.environment = {"Example GPU", "580.1", "13.0", "Example CPU", 8, "00c0ffee"};
  trace.losses = {{"1 record was lost", "free memory"}};
  return trace;
}

void expect_whole(const Path& file, const Trace& trace) {
  SCOPED_TRACE(file);
  const Trace read = import_file(file);
  EXPECT_EQ(event_lines(read), event_lines(trace));
  EXPECT_EQ(spans_in(read, SpanKind::data_wait).size(), 1U);
  const auto rest = [](const Trace& of) {
    return std::tie(of.captured, of.processes, of.environment, of.devices, of.usage, of.memory,
                    of.losses);
  };
  EXPECT_EQ(rest(read), rest(trace));
}

TEST(StoredFormats, ExportsOfVersion1OpenWhole) {
  expect_whole(stored_file(1, ".chrome.json"), stored_example());
  expect_whole(stored_file(1, ".sqlite"), stored_example());
}

TEST(StoredFormats, ExportsOfVersion2OpenWhole) {
  Trace trace = stored_example();
  trace.processes = {{100, 3, "node-2", -5us}};
  if (updating_stored_files()) {
    save_export({.write = write_chrome_trace}, trace, stored_file(2, ".chrome.json"));
    save_export({.write = write_sqlite}, trace, stored_file(2, ".sqlite"));
  }
  expect_whole(stored_file(2, ".chrome.json"), trace);
  expect_whole(stored_file(2, ".sqlite"), trace);
}

}  // namespace
}  // namespace perfgate::test
