#include <gmock/gmock.h>

#include "framework/formats/spool/memory.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using enum wire::Memory::Kind;

struct Event {
  wire::Memory::Kind kind{};
  std::uint64_t bytes = 0;
  std::uint64_t address = 0;
  std::uint64_t owner = 0;
  std::uint32_t device = 0;
};

Trace trace_of(const std::vector<Event>& events) {
  std::vector<wire::Memory> records;
  for (const auto& [kind, bytes, address, owner, device] : events) {
    // Backwards, since records come in any order.
    records.insert(records.begin(), {std::ssize(records), bytes, address, owner, device, kind});
  }
  Trace trace;
  add_memory_changes(trace, 100, records, Nanos(1000));
  return trace;
}

/// What device 0 holds after each change, up to the process's end.
std::vector<std::int64_t> levels(const std::vector<Event>& events) {
  std::vector<std::int64_t> held;
  for (const MemoryChange& change : trace_of(events).memory) {
    if (change.device == 0 && change.time < Nanos(1000)) {
      held.push_back((held.empty() ? 0 : held.back()) + change.bytes);
    }
  }
  return held;
}

TEST(SpoolMemory, FollowsPlainAllocationsWithoutAMark) {
  const std::vector<Event> events{{allocated, 5, 0xA0, 1}, {freed, 5, 0xA0}, {dropped, 0, 0, 1}};
  EXPECT_THAT(levels(events), ElementsAre(5, 0));
  EXPECT_THAT(spans_in(trace_of(events), SpanKind::mark), IsEmpty());
}

TEST(SpoolMemory, ReleasesOnlyWhatADestroyedContextHeld) {
  EXPECT_THAT(levels({{allocated, 5, 0xA0, 1},
                      {allocated, 20, 0xB0, 2},
                      {dropped, 0, 0, 1},
                      {freed, 5, 0xA0}}),
              ElementsAre(5, 25, 20));
}

TEST(SpoolMemory, KeepsVariablesUntilTheyAreDroppedOrReplaced) {
  constexpr std::uint64_t variables = wire::Memory::k_variables;
  EXPECT_THAT(levels({{loaded, 5, 0xA0, variables},
                      {loaded, 7, 0xA0, variables},
                      {dropped, 0, 0, variables, 1},
                      {dropped, 0, 0, variables}}),
              ElementsAre(5, 0, 7, 0));
}

TEST(SpoolMemory, CountsAPoolWithAllThatItKeeps) {
  EXPECT_THAT(levels({{pool_used, 64, 0, 0xA0},
                      {pool_used, 64, 0, 0xA0},
                      {pool_trimmed, 32, 0, 0xA0},
                      {pool_trimmed, 0, 0, 0xA0},
                      {pool_trimmed, 99, 0, 0xA0}}),
              ElementsAre(64, 32, 0));
}

TEST(SpoolMemory, CountsPhysicalMemoryOnceMappedOrNot) {
  EXPECT_THAT(levels({{created, 16, 0, 7},
                      {mapped, 16, 0xA0, 7},
                      {mapped, 16, 0xB0, 7},
                      {allocated, 16, 0xA0},
                      {allocated, 8, 0xB8},
                      {allocated, 1, 0xC0}}),
              ElementsAre(16, 17));
}

TEST(SpoolMemory, KeepsPhysicalMemoryWhileAHandleOrAMappingIsLeft) {
  EXPECT_THAT(levels({{created, 16, 0, 7},
                      {mapped, 16, 0xA0, 7},
                      {released, 0, 0, 7},
                      {created, 16, 0, 8},
                      {mapped, 16, 0xB0, 8},
                      {retained, 0, 0, 8},
                      {released, 0, 0, 8},
                      {unmapped, 32, 0xA0},
                      {allocated, 1, 0xC0},
                      {released, 0, 0, 8}}),
              ElementsAre(16, 32, 16, 17, 1));
}

TEST(SpoolMemory, LeavesOutMappedMemoryThatIsNotItsOwn) {
  EXPECT_THAT(levels({{mapped, 16, 0xA0, 7}, {allocated, 16, 0xA0}, {released, 0, 0, 7}}),
              IsEmpty());
}

TEST(SpoolMemory, AddsUpTheBlocksOfGraphs) {
  EXPECT_THAT(levels({{allocated, 32}, {allocated, 32}, {freed, 32}}), ElementsAre(32, 64, 32));
}

}  // namespace
}  // namespace perfgate::test
