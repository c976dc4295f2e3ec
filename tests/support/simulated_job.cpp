#include "tests/support/simulated_job.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "tests/support/trace_builder.hpp"

namespace perfgate::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* k_wait_for_data = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter";

Nanos scaled(Nanos time, double factor) {
  return std::chrono::duration_cast<Nanos>(time * factor);
}

}  // namespace

SimulatedJob::SimulatedJob(int ranks, double jitter, unsigned seed)
    : events_(ranks), now_(ranks), jitter_(jitter), random_(seed) {}

std::vector<int> SimulatedJob::everyone() const {
  return group(0, static_cast<int>(now_.size()));
}

std::vector<int> SimulatedJob::group(int first, int count, int stride) {
  std::vector<int> ranks(count);
  std::ranges::generate(ranks, [&] { return std::exchange(first, first + stride); });
  return ranks;
}

void SimulatedJob::compute(const std::vector<int>& ranks, Nanos time, const std::string& kernel) {
  for (const int rank : ranks) {
    const double factor = std::max(0.1, 1 + jitter_ * std::normal_distribution()(random_));
    events_[rank].push_back({kernel, {now_[rank], now_[rank] + scaled(time, factor)}});
    now_[rank] = events_[rank].back().time.end;
  }
}

void SimulatedJob::load_data(const std::vector<int>& ranks, Nanos time) {
  for (const int rank : ranks) {
    events_[rank].push_back({k_wait_for_data, {now_[rank], now_[rank] + time}});
    now_[rank] += time;
  }
}

void SimulatedJob::meet(const std::vector<int>& ranks, Nanos transfer,
                        const std::string& operation) {
  const Nanos last = now_[std::ranges::max(ranks, {}, [&](int rank) { return now_[rank]; })];
  const std::string name = fmt::to_string(fmt::join(ranks, ","));
  for (const int rank : ranks) {
    const Nanos straying(jitter_ > 0 ? random_() % 4000 : 0);
    events_[rank].push_back({"ncclDevKernel_" + operation,
                             {now_[rank], last + transfer + straying},
                             last - now_[rank],
                             name});
    now_[rank] = events_[rank].back().time.end;
  }
}

SimulatedJob& SimulatedJob::train(int steps, const std::vector<int>& slow, Nanos stall) {
  for (int step = 0; step < steps; ++step) {
    compute(everyone(), 1ms, "update");
    load_data(everyone(), 1ms);
    load_data(slow, stall);
    for (const Nanos transfer : {2ms, 1ms}) {
      compute(everyone(), 7500us);
      meet(everyone(), transfer);
    }
  }
  return *this;
}

Nanos SimulatedJob::waited(int rank) const {
  Nanos sum{};
  for (const Event& event : events_.at(rank)) {
    sum += event.wait;
  }
  return sum;
}

Nanos SimulatedJob::moved(int rank) const {
  Nanos sum{};
  for (const Event& event : events_.at(rank)) {
    sum += event.group.empty() ? Nanos{} : event.time.duration() - event.wait;
  }
  return sum;
}

Interval SimulatedJob::on_clock(int rank, const Interval& time) const {
  const double drift = jitter_ > 0 ? (rank % 5 - 2) * 20e-6 : 0;
  const auto read = [&](Nanos at) { return at + scaled(at, drift) + (rank * 7 % 11 + 1) * 1h; };
  return {read(time.start), read(time.end)};
}

Trace SimulatedJob::trace(int rank, const std::string& host) const {
  TraceBuilder builder;
  builder.rank(rank);
  for (const Event& event : events_.at(rank)) {
    const auto [start, end] = on_clock(rank, event.time);
    if (event.name == k_wait_for_data) {
      builder.range(event.name, start, end);
    } else {
      builder.launch(event.name, start, start, end);
    }
  }
  Trace trace = builder.build();
  trace.processes.front().host = host;
  return trace;
}

std::vector<Trace> SimulatedJob::traces() const {
  std::vector<Trace> all;
  std::ranges::transform(everyone(), std::back_inserter(all),
                         [&](int rank) { return trace(rank, fmt::format("node-{}", rank / 8)); });
  return all;
}

std::string SimulatedJob::pytorch_json(int rank) const {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  const auto add = [&](const char* category, const std::string& name, Interval time, Json args) {
    list.push_back({{"ph", "X"},
                    {"cat", category},
                    {"name", name},
                    {"pid", args.contains("device") ? 0 : 4000},
                    {"tid", 7},
                    {"ts", static_cast<double>(time.start.count()) / 1000},
                    {"dur", static_cast<double>(time.duration().count()) / 1000},
                    {"args", args}});
  };
  for (const Event& event : events_.at(rank)) {
    const Interval time = on_clock(rank, event.time);
    if (event.name == k_wait_for_data) {
      add("user_annotation", event.name, time, Json::object());
      continue;
    }
    Json args{{"correlation", list.size() + 1}};
    add("cuda_runtime", "cudaLaunchKernel", {time.start, time.start}, args);
    args.update({{"device", 0}, {"stream", 7}});
    if (!event.group.empty()) {
      args["Process Group Name"] = event.group;
    }
    add("kernel", event.name, time, args);
  }
  return Json{{"schemaVersion", 1},
              {"deviceProperties", {{{"id", 0}, {"name", "Example GPU"}}}},
              {"distributedInfo", {{"rank", rank}, {"world_size", events_.size()}}},
              {"traceEvents", list}}
      .dump();
}

}  // namespace perfgate::test
