#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <string>

#include "tests/framework/importers/chrome/files.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

struct MergedRank {
  std::string label;
  int pid = 0;
  int device = 0;
  /// Of its range and its kernels.
  std::string name;
  /// Of its launches, in microseconds.
  int delay = 0;
};

/// Twenty kernels with the same ids in every rank, each listed before its launch as Kineto does.
std::string events_of(const MergedRank& rank) {
  const auto fields = [&](int pid, int time, int id) {
    return fmt::format(R"("pid": "{}{}", "ts": {}, "args": {{"correlation": {}, "device": {}}})",
                       rank.label, pid, time, id, rank.device);
  };
  std::string events = slice("user_annotation", rank.name, fields(rank.pid, 1, 0));
  for (int id = 1; id <= 20; ++id) {
    events += "," + slice("kernel", rank.name, fields(rank.device, 500 + 10 * id, id));
    events +=
        "," + slice("cuda_runtime", "cudaLaunchKernel", fields(rank.pid, rank.delay + 10 * id, id));
  }
  return events;
}

/// Imports the merge, and expects each kernel to be launched by the process with its name.
Trace expect_kept_apart(const MergedRank& first, const MergedRank& second) {
  Trace trace = import_json(kineto_file(events_of(first) + "," + events_of(second),
                                        R"(, "deviceProperties": [{"id": 0, "name": "GPU"}])"));
  std::map<ProcessId, NameId> names;
  for (const Span& range : ranges_in(trace)) {
    names[range.process] = range.name;
  }
  EXPECT_EQ(names.size(), 2U);
  EXPECT_EQ(trace.kernels.size(), 40U);
  for (const Kernel& kernel : trace.kernels) {
    EXPECT_EQ(names.at(trace.calls.at(kernel.launch).process), kernel.name);
  }
  EXPECT_THAT(trace.losses, testing::IsEmpty());
  return trace;
}

TEST(MergedRanks, LabelsKeepCollidingIdsApart) {
  const Trace trace =
      expect_kept_apart({"[TP00-DP01] ", 70, 1, "a"}, {"[TP00-DP00] ", 71, 0, "b", 3});
  EXPECT_THAT(trace.work.places, testing::ElementsAre(std::pair(70U, 1U), std::pair(71U, 0U)));
}

TEST(MergedRanks, RanksOfSeveralNodesShareNoProcessOrDevice) {
  const Trace trace = expect_kept_apart({"rank0_", 70, 0, "a"}, {"rank1_", 70, 0, "b", 3});
  EXPECT_THAT(trace.devices, testing::ElementsAre(Device{0, "GPU"}, Device{1, "GPU"}));
  EXPECT_EQ(trace.work.devices().size(), 2U);
}

TEST(MergedRanks, WithoutLabelsEachDeviceGoesToOneProcess) {
  expect_kept_apart({"", 70, 0, "a"}, {"", 71, 1, "b", 3});
  expect_kept_apart({"", 71, 0, "a", 3}, {"", 70, 1, "b"});
}

TEST(MergedRanks, WithoutLabelsOnOneDeviceTheFilesOrderDecides) {
  expect_kept_apart({"", 71, 0, "a"}, {"", 70, 0, "b", 3});
}

}  // namespace
}  // namespace perfgate::test
