#include <map>
#include <set>

#include "framework/formats/trace_file.hpp"
#include "tests/framework/cli/fixtures.hpp"
#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

class OsCalls : public LiveTest {
 protected:
  /// The recorded time of each function.
  std::map<std::string, Nanos> waits_of(const std::string& command) {
    EXPECT_THAT(box.sh("perfgate profile --trace osrt -o t -- " + command), Exits(0));
    const Trace trace = read_trace(box / "t");
    std::map<std::string, Nanos> waits;
    for (const Span& call : spans_in(trace, SpanKind::os_call)) {
      waits[trace.names[call.name]] += call.time.duration();
      processes.insert(call.process);
    }
    return waits;
  }

  std::set<ProcessId> processes;
};

TEST_F(OsCalls, AreRecordedInEveryProcessOfTheWorkloadButNotInTheSupervisor) {
  auto waits = waits_of("sh -c 'sleep 1 | cat; echo $PPID > supervisor'");
  EXPECT_GE(waits["nanosleep"], std::chrono::milliseconds(50));
  EXPECT_TRUE(waits.contains("read"));
  EXPECT_TRUE(waits.contains("fork"));
  EXPECT_EQ(processes.size(), 3U);
  EXPECT_FALSE(processes.contains(std::stoi(box.read("supervisor"))));
}

TEST_F(OsCalls, KeepTheirResultsAndErrors) {
  // The program checks each result itself.
  const auto waits = waits_of("blocking_workload");
  for (const char* name :
       {"poll", "pthread_cond_clockwait", "pthread_join", "sem_timedwait", "waitpid", "open"}) {
    EXPECT_TRUE(waits.contains(name)) << name;
  }
}

TEST_F(OsCalls, LeaveTheUsersPreloadsFirst) {
  EXPECT_THAT(
      box.sh("LD_PRELOAD=libm.so.6 perfgate profile --trace osrt -o t -- printenv LD_PRELOAD").out,
      ::testing::MatchesRegex("libm.so.6:/.*/libperfgate_osrt.so\n"));
}

TEST_F(OsCalls, ShowInTheTablesAfterTheProgramsOutput) {
  const Outcome outcome =
      box.sh("perfgate profile --stats --trace osrt,nvtx -- sh -c 'echo hi; sleep 0.01; exit 7'");
  EXPECT_THAT(outcome, Exits(7));
  EXPECT_THAT(outcome.out, AllOf(::testing::StartsWith("hi\n"), HasSubstr("nanosleep")));
  EXPECT_THAT(box.sh("perfgate profile --stats --trace ostr -- true").err,
              HasSubstr("did you mean 'osrt'?"));
}

}  // namespace
}  // namespace perfgate::test
