#include "framework/doctor/opinion.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace perfgate::doctor {
namespace {

Facts healthy() {
  return {.nvml = {"580.1", {{"H100"}}},
          .cuda = {.version = 13000, .worked_on = "H100"},
          .trials = {{.cupti = CuptiFacts{"/lib/libcupti.so.13", 130001, true},
                      .operations_run = 2,
                      .operations_traced = 2}},
          .may_read_counters = true,
          .cpus = 16,
          .cpu_quota = 16};
}

/// The remarks that are not `ok`, as "health part: state | remedy".
std::vector<std::string> complaints(const Opinion& opinion) {
  std::vector<std::string> lines;
  for (const auto& [part, health, state, remedy] : opinion.remarks) {
    if (health != Health::ok) {
      std::string& line = lines.emplace_back(k_health_names.of(health));
      line.append(" ").append(part).append(": ").append(state).append(" | ").append(remedy);
    }
  }
  return lines;
}

struct Ailment {
  std::function<void(Facts&)> cause;
  std::string complaint;
};

void expect_each(const std::vector<Ailment>& ailments, bool can_gate) {
  for (const auto& [cause, complaint] : ailments) {
    Facts facts = healthy();
    cause(facts);
    const Opinion opinion = form_opinion(facts);
    EXPECT_EQ(opinion.can_gate, can_gate) << complaint;
    EXPECT_THAT(complaints(opinion), testing::Contains(testing::ContainsRegex(complaint)));
  }
}

TEST(Opinion, HasNoComplaintOfAHealthyMachine) {
  const Opinion opinion = form_opinion(healthy());
  EXPECT_TRUE(opinion.can_gate);
  EXPECT_THAT(complaints(opinion), testing::IsEmpty());
}

TEST(Opinion, WarningsAndUnknownsDoNotFail) {
  expect_each(
      {{[](Facts& f) { f.nvml = {}; }, "^warning driver: .*NVML.*libnvidia-ml"},
       {[](Facts& f) { f.trials[0].cupti = {"x", 24, false}; }, "^warning CUPTI: 12.6 .*Update 2"},
       {[](Facts& f) { f.may_read_counters = false; }, "^warning counters: .*CAP_SYS_ADMIN"},
       {[](Facts& f) { f.may_read_counters.reset(); }, "^unknown counters"},
       {[](Facts& f) { f.cpu_quota = 2.5; }, "^warning CPU: 16 CPUs.* 2.5.*cpuset"},
       {[](Facts& f) { f.cpu_quota.reset(); }, "^unknown CPU"},
       {[](Facts& f) { f.cpus = 1; }, "^warning CPU: 1 CPU"}},
      true);
}

TEST(Opinion, FailsUnlessAllTheWorkWasTraced) {
  expect_each(
      {{[](Facts& f) { f = {.cuda = {.load_error = "absent"}}; }, "^failed driver: absent.*--gpus"},
       {[](Facts& f) { f = {.cuda = {.load_error = "absent"}}; }, "^unknown CUPTI"},
       {[](Facts& f) { f = {.cuda = {.error = "CUDA_ERROR_STUB_LIBRARY"}}; },
        "^failed driver: .*stubs"},
       {[](Facts& f) { f.cuda.version = 11080; }, "^failed driver: .*CUDA 11.8.*525"},
       {[](Facts& f) {
          f = {.cuda = {.version = 13000, .failed_call = "cuInit", .error = "CUDA_ERROR_NO_DEVICE"},
               .visible_devices = "7"};
        },
        "^failed GPU: .*CUDA_VISIBLE_DEVICES is '7'"},
       {[](Facts& f) { f.trials[0].cupti = {"x", 17, false}; }, "^failed CUPTI: .*too old.*12.1"},
       {[](Facts& f) { f.trials[0].operations_traced = 1; }, "^failed probe: traced 1 of 2"},
       {[](Facts& f) { f.trials[0] = {}; }, "^failed probe: traced 0 of 0"},
       {[](Facts& f) { f.trials[0].failure = {"lost", "mend"}; }, "^failed probe: lost . mend"}},
      false);
}

}  // namespace
}  // namespace perfgate::doctor
