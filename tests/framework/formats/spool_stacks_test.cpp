#include <gmock/gmock.h>

#include "framework/formats/spool/spool.hpp"
#include "framework/system/atomic_file.hpp"
#include "probes/wire/stack_records.hpp"
#include "tests/framework/formats/spool_builder.hpp"
#include "tests/support/stack_text.hpp"

namespace perfgate::test {
namespace {

using PlaceKind = wire::Place::Kind;

Trace read_with_stacks(const SpoolBuilder& spool) {
  const TemporaryFolder folder;
  write_file(folder.path() / "1.spool", spool.bytes());
  return read_spool(folder.path(), Nanos(1000));
}

/// A stack of one place, which has the same id.
void define_stack(SpoolBuilder& spool, wire::Place place, std::string_view name = "") {
  place.name_size = static_cast<std::uint32_t>(name.size());
  spool.add(place, name).add(wire::Stack{place.id, 0, place.id});
}

std::vector<std::string> stacks_of(const Trace& trace, const std::vector<Span>& spans) {
  std::vector<std::string> stacks;
  stacks.reserve(spans.size());
  for (const Span& span : spans) {
    stacks.push_back(stack_text(trace, span.context));
  }
  return stacks;
}

TEST(SpoolStacks, NameAModuleAsTheOneThatHadItsAddressThen) {
  SpoolBuilder spool;
  for (const std::uint32_t id : {1, 2, 3}) {
    const wire::Time time = wire::Time{id} * 100;
    define_stack(spool, {.address = 64, .time = time, .id = id, .kind = PlaceKind::module});
    spool.add(wire::HostSample{time, time + 1, 1, id});
  }
  spool.add(wire::ModuleName{64, 110}, "mlp").add(wire::ModuleName{64, 120}, "encoder.mlp");
  spool.add(wire::ModuleName{64, 150, 1}).add(wire::ModuleName{64, 250, 1});
  spool.add(wire::ModuleName{64, 290}, "head");
  const Trace trace = read_with_stacks(spool);
  EXPECT_THAT(stacks_of(trace, trace.spans), ::testing::ElementsAre("[encoder.mlp]", "", "[head]"));
}

TEST(SpoolStacks, LendTheMainThreadsOnlyWhileItIsBlocked) {
  SpoolBuilder spool(100);
  define_stack(spool, {.id = 1, .line = 7}, "wait");
  spool.add(wire::HostSample{0, 100, 100, 1, 1}).add(wire::HostSample{100, 200, 100, 1, 0});
  for (const wire::Time time : {50, 150, 250}) {
    spool.call("cuStreamSynchronize", time, 0);
  }
  const Trace trace = read_with_stacks(spool);
  EXPECT_THAT(stacks_of(trace, trace.calls), ::testing::ElementsAre("", "wait:7", ""));
}

TEST(SpoolStacks, ThatLieWithinThemselvesAreDamage) {
  SpoolBuilder spool;
  spool.add(wire::Stack{1, 1, 1}).add(wire::HostSample{0, 1, 1, 1});
  EXPECT_THAT(read_with_stacks(spool).losses.at(0).cause, ::testing::HasSubstr("within itself"));
}

}  // namespace
}  // namespace perfgate::test
