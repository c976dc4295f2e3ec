#include "tests/framework/diagnosis/program.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <utility>

#include "framework/diagnosis/diagnose.hpp"
#include "framework/gate/judge.hpp"
#include "framework/sampling/sample_window.hpp"
#include "framework/trace/validity.hpp"
#include "probes/wire/markers.hpp"

namespace perfgate::test {

Program& Program::compute(Nanos time) {
  now_ += time;
  return *this;
}

Program& Program::in(const std::string& range, const std::function<void()>& body) {
  const Nanos start = now_;
  body();
  trace_.range(range, start, now_);
  return *this;
}

Program& Program::wait_for_data(Nanos time) {
  return in("DataLoader.__next__", [&] { compute(time); });
}

Program& Program::stream(std::uint32_t id) {
  trace_.stream(stream_ = id);
  return *this;
}

Program& Program::launch(const std::string& kernel, Nanos time, int count,
                         const LaunchShape& shape) {
  for (int i = 0; i < count; ++i) {
    call("cuLaunchKernel", is_serial_ ? all_done() + 30us + time : Nanos{});
    const auto [start, end] =
        is_serial_ ? Interval{now_ - 10us - time, now_ - 10us} : enqueue(time);
    trace_.shape(shape).kernel(kernel, start, end);
  }
  return *this;
}

Program& Program::replay(const std::string& kernel, Nanos time, int count) {
  call("cuGraphLaunch");
  for (int i = 0; i < count; ++i) {
    const auto [start, end] = enqueue(time);
    trace_.kernel(kernel, start, end);
  }
  return *this;
}

Program& Program::copy(CopyKind kind, std::uint64_t bytes, HostMemory memory) {
  const bool pageable = memory == HostMemory::pageable;
  const auto [start, end] = enqueue(1us + Nanos(bytes / (pageable ? 10 : 40)));
  call("cuMemcpyAsync", pageable ? end : Nanos{});
  trace_.copy(kind, bytes, start, end, memory);
  return *this;
}

Program& Program::sync() {
  call("cuStreamSynchronize", all_done());
  return *this;
}

Program& Program::serialise() {
  is_serial_ = true;
  return *this;
}

Program& Program::migrate(std::uint64_t bytes, Nanos time) {
  const Nanos end = all_done();
  trace_.copy(CopyKind::h2d, bytes, end - time, end, HostMemory::none);
  return *this;
}

Program& Program::note(const std::string& text) {
  trace_.mark(text, now_);
  return *this;
}

Program& Program::allocate(std::int64_t bytes) {
  call("cuMemAlloc", now_ + 300us);
  trace_.memory(bytes, now_);
  return *this;
}

Program& Program::free(std::int64_t bytes) {
  call("cuMemFree", all_done() + 200us);
  trace_.memory(-bytes, now_);
  return *this;
}

void Program::call(std::string_view name, Nanos until) {
  const Nanos start = std::exchange(now_, std::max(now_ + 10us, until));
  trace_.call(name, start, now_);
}

Interval Program::enqueue(Nanos time) {
  const Nanos start = std::max(streams_[stream_], now_ + 5us);
  return {start, streams_[stream_] = start + time};
}

Nanos Program::all_done() const {
  Nanos last = now_;
  for (const auto& [id, end] : streams_) {
    last = std::max(last, end);
  }
  return last;
}

Measurement run_of(const Step& step, bool bad) {
  Program program;
  program.allocate(100'000'000).in("measure", [&] {
    for (int i = 0; i < 20; ++i) {
      step(program, bad);
    }
    program.sync();
  });
  Trace trace = program.trace().build();
  trace.environment.cpu_count = 16;
  for (Span& span : trace.spans) {
    span.domain = span.kind == SpanKind::mark ? trace.names.intern(wire::k_own_domain) : 0;
  }
  for (Copy& copy : trace.copies) {
    copy.launch = copy.host_memory == HostMemory::none && copy.kind == CopyKind::h2d ? k_no_launch
                                                                                     : copy.launch;
  }
  Measurement run{{.window = "nvtx:measure"}};
  while (run.runs < 3) {
    add_window(run, valid_window(trace, parse_window(run.window)), {});
  }
  return run;
}

WorkloadReport diagnosed(const Measurement& baseline, const Measurement& current) {
  WorkloadReport report = judge({}, {&baseline, current}, {});
  diagnose(report, {&baseline, current});
  return report;
}

std::vector<std::string> rules_in(const WorkloadReport& report) {
  std::vector<std::string> rules(report.findings.size());
  std::ranges::transform(report.findings, rules.begin(), &Finding::rule);
  return rules;
}

WorkloadReport report_on(const Step& step) {
  return diagnosed(run_of(step, false), run_of(step, true));
}

Finding only_finding(const std::string& rule, const Step& step) {
  const auto good = run_of(step, false);
  const auto bad = run_of(step, true);
  EXPECT_THAT(rules_in(diagnosed(good, good)), testing::ElementsAre());
  EXPECT_THAT(rules_in(diagnosed(bad, bad)), testing::ElementsAre());
  EXPECT_THAT(rules_in(diagnosed(bad, good)), testing::Not(testing::Contains(rule)));
  const WorkloadReport report = diagnosed(good, bad);
  EXPECT_THAT(rules_in(report), testing::ElementsAre(rule));
  return report.findings.empty() ? Finding() : report.findings.front();
}

}  // namespace perfgate::test
