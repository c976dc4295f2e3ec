#include "framework/formats/trace_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <string>

#include "framework/formats/zstd_stream.hpp"
#include "framework/system/atomic_file.hpp"
#include "tests/framework/formats/stored.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// Every kind of event, with every field set in at least one.
Trace trace_of_everything() {
  constexpr Nanos t = 1'800'000'000s;
  TraceBuilder builder;
  builder.usage({{t - 1s, t + 1s}, 700ms, 5'000'000'000})
      .process(41)
      .thread(42)
      .device(1)
      .stream(9);
  builder.shape({{1, 2, 3}, {4, 5, 6}, 7, 8, 9})
      .range("step \u00b5", t, t + 90us)
      .mark("m", t + 1us);
  builder.call("cuGraphLaunch", t + 2us, t + 3us).kernel("_Z1kv", t + 10us, t + 20us);
  builder.graph_run(t + 10us, t + 25us).call("cuMemcpyAsync", t + 4us, t + 5us);
  builder.copy(CopyKind::h2d, 1ULL << 33U, t + 30us, t + 40us, HostMemory::pageable).no_launch();
  builder.copy(CopyKind::p2p, std::nullopt, t + 41us, t + 41us).memset(0, t + 50us, t + 51us);
  builder.call("cuProfilerStop", t + 60us, t + 61us).memory(4096, -5ns).memory(-4096, t + 70us);
  Trace trace = builder.thread(43).os_call("poll", t + 80us, t + 85us).build();

  trace.losses = {{"1 record was lost", "free memory"}};
  trace.environment = {"Example GPU", "580.1", "13.0", "Example CPU", 16};
  trace.command = "train --steps 1";
  trace.devices = {{1, "Example GPU", "GPU-0123"}};
  trace.kernels[0].graph = 11;
  trace.kernels[0].graph_node = 12;
  trace.device_samples = {{t, 1, 97, 1ULL << 36U, 1980, 2619, 650'000, 61, 123'456'789, 4},
                          {t + 1us, 1}};
  trace.counters = {{trace.kernels[0].name, 1, "branch_efficiency", "%", 2, 99.5, 100, 99.75}};
  trace.spans[0].domain = trace.names.intern("not UTF-8: \xFF");
  return trace;
}

void save_trace(const Path& path, const Trace& trace) {
  AtomicFile file(path);
  write_trace(file, trace);
}

struct TraceFile : testing::Test {
  std::string bytes_of(const Trace& trace) const {
    save_trace(path, trace);
    return read_file(path);
  }

  Trace read_bytes(const std::string& bytes) const {
    std::ofstream(path) << bytes;
    return read_trace(path);
  }

  TemporaryFolder folder;
  Path path = folder.path() / "a.trace";
};

TEST_F(TraceFile, GivesBackEveryField) {
  EXPECT_EQ(read_bytes(bytes_of(trace_of_everything())), trace_of_everything());
  EXPECT_EQ(read_bytes(bytes_of({})), Trace{});
}

TEST_F(TraceFile, GivesBackMoreThanFitsItsBuffers) {
  TraceBuilder builder;
  for (std::int64_t i = 0; i < 40'000; ++i) {
    const Nanos time(i * i * i % 1'000'000'007);
    builder.launch("k", time, time + Nanos(i), time + Nanos(i * i + i));
  }
  const Trace trace = builder.build();
  const std::string bytes = bytes_of(trace);
  ASSERT_GT(bytes.size(), 300'000);
  EXPECT_TRUE(read_bytes(bytes) == trace);
}

TEST_F(TraceFile, IsRefusedWhenCutAnywhereOrExtended) {
  const std::string bytes = bytes_of(trace_of_everything());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(error_of([&] { read_bytes(bytes.substr(0, size)); }),
                testing::StartsWith(path.string() + ": "))
        << size;
  }
  EXPECT_THAT(error_of([&] { read_bytes(bytes + "x"); }), HasSubstr("it goes on after its end"));
}

TEST_F(TraceFile, NeverGivesOtherEventsAfterABitFlips) {
  const Trace trace = trace_of_everything();
  const std::string bytes = bytes_of(trace);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    for (const int bit : {0x01, 0x10, 0x80}) {
      std::string damaged = bytes;
      damaged[at] = static_cast<char>(damaged[at] ^ bit);
      // A few bits of zstd's header do not bear on the contents.
      Trace read = trace;
      error_of([&] { read = read_bytes(damaged); });
      EXPECT_TRUE(read == trace) << "byte " << at << ", bit " << bit;
    }
  }
}

TEST_F(TraceFile, TellsOtherFilesAndNewerVersionsFromDamage) {
  EXPECT_THAT(error_of([&] { read_bytes("{}"); }), HasSubstr("not a perfgate trace"));
  EXPECT_THROW(read_bytes("perfgate trace\n\x63"), NewerFormat);
}

TEST_F(TraceFile, KeepsKindsThatALaterReleaseAdds) {
  Trace trace = TraceBuilder().range("gc", 1ns, 9ns).call("cuNew", 2ns, 3ns).build();
  trace.spans[0].kind = static_cast<SpanKind>(200);
  trace.calls[0].kind = static_cast<SpanKind>(50);
  trace.calls[0].context = trace.contexts.intern({0, static_cast<Context::Kind>(9)});
  EXPECT_EQ(read_bytes(bytes_of(trace)), trace);
  EXPECT_THAT(ranges_in(trace), testing::SizeIs(1));
}

TEST_F(TraceFile, PassesOverSectionsThatALaterReleaseAdds) {
  const std::string header = bytes_of(trace_of_everything()).substr(0, k_trace_magic.size() + 1);
  Descriptor saved = open_file(path, O_RDONLY);
  ::lseek(saved.get(), std::ssize(header), SEEK_SET);
  ZstdReader reader(std::move(saved), path);
  std::string fields;
  error_of([&] {
    for (;;) {
      fields += static_cast<char>(reader.get());
    }
  });
  ASSERT_EQ(fields.back(), 0) << "the count of sections";
  fields.replace(fields.size() - 1, 1, "\x01\x03new\x02..");

  AtomicFile file(path);
  file.write(header);
  ZstdWriter writer(file);
  std::ranges::for_each(fields, [&](char byte) { writer.put(static_cast<std::uint8_t>(byte)); });
  writer.finish();
  file.commit();
  EXPECT_EQ(read_trace(path), trace_of_everything());
}

TEST_F(TraceFile, IsRefusedIfASpanOrContextIsOutOfPlace) {
  const auto error_after = [&](auto change) {
    Trace trace = trace_of_everything();
    change(trace);
    return error_of([&] { read_bytes(bytes_of(trace)); });
  };
  const auto impossible = HasSubstr("an impossible value");
  EXPECT_THAT(error_after([](Trace& t) { t.calls[0].context = 99; }), impossible);
  EXPECT_THAT(error_after([](Trace& t) { t.contexts.intern({.parent = 2}); }), impossible);
  EXPECT_THAT(error_after([](Trace& t) { t.calls[0].kind = SpanKind::range; }), impossible);
  EXPECT_THAT(error_after([](Trace& t) { t.spans[0].kind = SpanKind::sync; }), impossible);
}

TEST(StoredFormats, ATraceOfVersion1OpensWhole) {
  EXPECT_EQ(read_trace(stored_file(1, ".trace")), trace_of_everything());
}

Trace trace_with_counters() {
  Trace trace = trace_of_everything();
  const NameId kernel = trace.kernels[0].name;
  trace.counting = {
      {"instructions"},
      {"a__b.sum", "c__d.pct"},
      {{1s, 41, 1, kernel, {{1, 2, 3}, {4, 5, 6}, 0, 0, 9}, 5, false, {0.5, std::nullopt}},
       {2s, 41, 1, kernel, {}, 0, true, {}}}};
  return trace;
}

TEST(StoredFormats, ATraceOfVersion2OpensWhole) {
  EXPECT_EQ(read_trace(stored_file(2, ".trace")), trace_with_counters());
}

TEST(StoredFormats, TheRankMarkOfAnOldTraceEntersTheTableOfProcesses) {
  const Trace trace = read_trace(stored_file(2, "-ranked.trace"));
  ASSERT_THAT(trace.processes, testing::SizeIs(1));
  EXPECT_EQ(rank_of(trace, ranges_in(trace).at(0).process), 3);
  EXPECT_THAT(spans_in(trace, SpanKind::mark), testing::IsEmpty());
}

TEST(StoredFormats, ATraceOfVersion3OpensWhole) {
  Trace trace = trace_with_counters();
  trace.copies[0].count = 64;
  trace.blind_spots = {{Activity::copies, "managed memory went unseen"}};
  trace.processes = {{41, 3, "node-2", -5us}, {.id = 50}};
  const ContextId frame =
      trace.contexts.intern({trace.calls[0].context, Context::Kind::frame,
                             trace.names.intern("loss"), trace.names.intern("train.py"), 41});
  trace.calls[0].context = frame;
  if (updating_stored_files()) {
    save_trace(stored_file(k_trace_version, ".trace"), trace);
  }
  EXPECT_EQ(read_trace(stored_file(3, ".trace")), trace);
}

}  // namespace
}  // namespace perfgate::test
