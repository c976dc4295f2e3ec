#include "framework/model/contexts.hpp"

#include <gmock/gmock.h>

#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// The context of each of `spans`, as "/outer/inner".
std::vector<std::string> paths_of(const Trace& trace, const std::vector<Span>& spans) {
  std::vector<std::string> paths;
  for (const Span& span : spans) {
    std::string& path = paths.emplace_back();
    for (ContextId id = span.context; id != 0; id = trace.contexts[id].parent) {
      path.insert(0, "/" + trace.names[trace.contexts[id].name]);
    }
  }
  return paths;
}

TEST(Contexts, AreSharedByEveryVisitToAPlace) {
  TraceBuilder builder;
  for (const Nanos start : {0ms, 10ms}) {
    builder.range("step", start, start + 9ms).range("forward", start, start + 4ms);
    builder.call("cuInit", start, start + 5ms).os_call("read", start + 4ms, start + 5ms);
  }
  const Trace trace = builder.call("cuInit", 19ms, 20ms).build();
  EXPECT_THAT(paths_of(trace, trace.calls), ElementsAre("/step/forward", "/step/forward", ""));
  EXPECT_THAT(paths_of(trace, trace.spans),
              ElementsAre("/step", "/step/forward", "/step", "/step", "/step/forward", "/step"));
  EXPECT_EQ(trace.contexts.size(), 3U);
}

TEST(Contexts, ReachOtherThreadsButNotOtherProcesses) {
  TraceBuilder builder;
  builder.range("backward", 0ms, 9ms).thread(2).launch("gradient", 1ms, 2ms, 3ms);
  const Trace trace = builder.process(7).launch("other", 2ms, 3ms, 4ms).build();
  EXPECT_THAT(paths_of(trace, trace.calls), ElementsAre("/backward", ""));
}

TEST(Contexts, PutARangeOnlyBelowThoseThatEncloseIt) {
  TraceBuilder builder;
  builder.range("all", 0ms, 9ms).range("first", 1ms, 5ms).range("second", 3ms, 7ms);
  builder.call("cuInit", 2ms, 2ms).call("cuInit", 4ms, 4ms).call("cuInit", 7ms, 7ms);
  const Trace trace = builder.build();
  EXPECT_THAT(paths_of(trace, trace.calls), ElementsAre("/all/first", "/all/second", "/all"));
}

TEST(Contexts, ThatASourceGaveOutlastAnotherFinish) {
  Trace trace = TraceBuilder().range("step", 0ms, 9ms).call("cuInit", 1ms, 2ms).build();
  trace.calls[0].context = trace.contexts.intern(
      {trace.calls[0].context, Context::Kind::module, trace.names.intern("mlp")});
  finish(trace);
  EXPECT_THAT(paths_of(trace, trace.calls), ElementsAre("/step/mlp"));
}

}  // namespace
}  // namespace perfgate::test
