#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/importers/sqlite/importers.hpp"
#include "tests/framework/importers/sqlite/databases.hpp"
#include "tests/support/arbitrary_trace.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class NvprofDatabase : public test::WithDatabases {
 protected:
  Trace read(const std::string& sql) {
    return nvprof_database_importer().read(database(R"(
      CREATE TABLE Version (version);
      CREATE TABLE StringTable (_id_ INTEGER PRIMARY KEY, value);
      INSERT INTO StringTable VALUES (0, '-- null --'), (1, '_Z1kv'), (2, 'step'), (3, 'Old'), (4, 'New');
      CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, correlationId, name);
      CREATE TABLE CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL (start, end, deviceId, correlationId, name);
      CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (cbid, start, end, processId, threadId, correlationId);
      CREATE TABLE CUPTI_ACTIVITY_KIND_DRIVER (cbid, start, end, processId, threadId, correlationId);
    )" + sql));
  }
};

TEST_F(NvprofDatabase, ReadsBothKernelTablesAndNamesCalls) {
  const Trace trace = read(R"(
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (50, 60, 0, 1, 1);
    INSERT INTO CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL VALUES (1600000000000000001, 1600000000000000003, 0, 2, 1);
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (211, 20, 29, 5, -1, 1), (9999, 40, 41, 5, 6, 3);
    INSERT INTO CUPTI_ACTIVITY_KIND_DRIVER VALUES (307, 21, 28, 5, -1, 1), (307, 30, 31, 5, 6, 2);
  )");
  EXPECT_THAT(test::event_lines(trace),
              ElementsAre(HasSubstr("1600000000000000001 to 1600000000000000003 process 5 device 0 "
                                    "stream 0 launched 30: kernel _Z1kv"),
                          "20 to 29 process 5 thread 4294967295: call cudaLaunchKernel",
                          "30 to 31 process 5 thread 6: call cuLaunchKernel",
                          "40 to 41 process 5 thread 6: call runtime call 9999",
                          HasSubstr("50 to 60 process 5 device 0 stream 0 launched 20")));
}

TEST_F(NvprofDatabase, ReadsPeerCopiesFromTheirOwnTable) {
  const Trace trace = read(R"(
    CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, bytes, copyKind, srcKind, dstKind);
    CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY2 AS SELECT * FROM CUPTI_ACTIVITY_KIND_MEMCPY;
    INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (1, 2, 0, 8, 1, 1, 3);
    INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY2 VALUES (3, 4, 0, 16, 10, 3, 3);
  )");
  ASSERT_EQ(trace.copies.size(), 2U);
  EXPECT_EQ(trace.copies[0].host_memory, HostMemory::pageable);
  EXPECT_EQ(trace.copies[1].kind, CopyKind::p2p);
  EXPECT_EQ(trace.copies[1].bytes, 16U);
  EXPECT_FALSE(trace.captured.has(Activity::calls));
}

TEST_F(NvprofDatabase, PairsMarkersByIdAndGivesWorkTheirProcess) {
  const Trace trace = read(R"(
    CREATE TABLE CUPTI_ACTIVITY_KIND_MARKER (flags, timestamp, id, name, domain DEFAULT 0,
      objectId DEFAULT x'050000000600000000000000');
    INSERT INTO CUPTI_ACTIVITY_KIND_MARKER (flags, timestamp, id, name) VALUES
      (4, 20, 1, 0), (2, 10, 1, 2), (4, 11, 7, 0), (2, 30, 2, 2), (1, 40, 3, 2);
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (50, 60, 0, 1, 1);
  )");
  EXPECT_THAT(test::event_lines(trace), ElementsAre("10 to 20 process 5 thread 6: range step",
                                                    "30 to 60 process 5 thread 6: range step",
                                                    "40 to 40 process 5 thread 6: mark step",
                                                    HasSubstr("50 to 60 process 5")));
  EXPECT_EQ(test::ranges_in(trace)[0].domain, 0U);
}

TEST_F(NvprofDatabase, NamesOnlyTheGpuThatWorkedAndNoticesUntimedKernels) {
  const Trace trace = read(R"(
    CREATE TABLE CUPTI_ACTIVITY_KIND_DEVICE (id, name, uuid);
    INSERT INTO CUPTI_ACTIVITY_KIND_DEVICE VALUES (0, 3, NULL), (1, 4, x'000102030405060708090a0b0c0d0eff');
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (50, 60, 1, 1, 1), (0, 0, 1, 2, 1);
  )");
  EXPECT_EQ(trace.environment.gpu, "New");
  EXPECT_EQ(trace.devices.at(1).uuid, "GPU-00010203-0405-0607-0809-0a0b0c0d0eff");
  EXPECT_EQ(trace.losses.at(0).cause, "1 GPU operation had no valid timestamps");
}

TEST_F(NvprofDatabase, MigrationsAreCopiesAndPageFaultsAreNot) {
  const Trace trace = read(R"(
    CREATE TABLE CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER (counterKind, value, start, end, srcId, dstId);
    INSERT INTO CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER VALUES
      (1, 4096, 1, 2, 0, 3), (4, 7, 2, 3, 3, 0), (2, 8192, 3, 4, 3, 0), (8, 512, 5, 6, 3, 1);
  )");
  const auto migration = [](int start, CopyKind kind, std::uint64_t bytes) {
    return Copy{
        {.time = {Nanos(start), Nanos(start + 1)}, .device = 3}, kind, HostMemory::none, bytes};
  };
  EXPECT_THAT(trace.copies,
              ElementsAre(migration(1, CopyKind::h2d, 4096), migration(3, CopyKind::d2h, 8192),
                          migration(5, CopyKind::p2p, 512)));
}

TEST_F(NvprofDatabase, ALaunchWithoutItsKernelIsALoss) {
  const Trace trace = read(R"(
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (50, 60, 0, 2, 1);
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (211, 20, 29, 5, 6, 1), (211, 30, 39, 5, 6, 2);
  )");
  EXPECT_THAT(trace.losses.at(0).cause, HasSubstr("1 of its 2 launch calls"));
}

}  // namespace
}  // namespace perfgate
