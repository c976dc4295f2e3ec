#include <algorithm>
#include <array>

#include "framework/formats/measurement_json.hpp"
#include "framework/formats/report_json.hpp"
#include "framework/formats/shard_json.hpp"
#include "framework/formats/summary_file.hpp"
#include "framework/gate/judge.hpp"
#include "framework/suite/load.hpp"
#include "reporters/pages/report.hpp"
#include "tests/fuzz/stages.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/example_report.hpp"
#include "tests/support/files.hpp"

namespace perfgate::fuzz {
namespace {

std::vector<std::string> baselines() {
  return {source_files("tests/fixtures/formats/version-1.json").at(0),
          source_files("tests/fixtures/counters/uncoalesced-bad.json").at(0),
          source_files("tests/fixtures/formats/version-2.json").at(0)};
}

/// Gates `run` against the seed that it most likely grew from, each way round.
void gate_with_seed(const Measurement& run) {
  static const std::array seeds{parse_baseline(baselines()[0], "seed"),
                                parse_baseline(baselines()[1], "seed")};
  const Measurement& seed =
      run.window == seeds[0].window && run.suite == seeds[0].suite ? seeds[0] : seeds[1];
  render_console(report_of({gate(seed, run), gate(run, seed)}), Colour::off);
}

void fuzz_suite(std::string_view input) {
  static const Path file = test::source_file("suites/fuzzed.toml");
  require(!parse_suite(input, file, {{"HOME", "/home/user"}}).workloads.empty(),
          "a suite has a workload");
}

void fuzz_baseline(std::string_view input) {
  const Measurement run = parse_baseline(input, "baseline.json");
  // The store refuses these.
  if (!run.problem) {
    gate_with_seed(run);
  }
}

void fuzz_runs(std::string_view input) {
  const std::vector<Measurement> runs = parse_measurements(input, "runs.json");
  require(parse_measurements(format_measurements(runs), "runs.json") == runs,
          "what is blessed reads back the same");
}

void fuzz_report(std::string_view input) {
  render(parse_report(input, "report.json"));
}

void fuzz_shard(std::string_view input) {
  const Shard shard = parse_shard(input, "shard.json");
  require(shard.own_titles().size() <= shard.plan.size(), "a shard has a part of the plan");
}

void fuzz_record(std::string_view input) {
  const auto written = [](std::string_view text) {
    return format_summary(parse_summary(text, checksum_of(text), "record.tsv"));
  };
  const std::string once = written(input);
  require(std::ranges::count(written(once), '\n') == std::ranges::count(once, '\n'),
          "no text in a record makes or loses a line");
}

std::vector<std::string> record_seeds() {
  const Budget budget{.metric = "kernel_time", .max = 2e6, .max_increase = Allowance{0.03, true}};
  return {format_summary({"3f2a9c1", {{"train", "mnist", "H100", {}, {{budget, 1e6, 1e3}}}}})};
}

std::vector<std::string> runs_seeds() {
  Measurement failed;
  failed.problem = Problem{"x"};
  return {format_measurements(std::array{parse_baseline(baselines()[0], "seed"), failed})};
}

/// One for each workload, since a short input is quicker to run and likelier to be changed.
std::vector<std::string> report_seeds() {
  std::vector<std::string> seeds;
  for (const WorkloadReport& workload : test::example_report().workloads) {
    seeds.push_back(format_report(test::report_with({workload})));
  }
  return seeds;
}

std::vector<std::string> shard_seeds() {
  return {format_shard({2, 3, {"train/a", "train/b"}, "3f2a9c1", "the base branch"})};
}

}  // namespace

std::vector<Target> document_targets() {
  return {{"suite", [] { return source_files("suites/*.toml"); }, fuzz_suite},
          {"baseline", baselines, fuzz_baseline},
          {"runs", runs_seeds, fuzz_runs},
          {"record", record_seeds, fuzz_record},
          {"report", report_seeds, fuzz_report},
          {"shard", shard_seeds, fuzz_shard}};
}

}  // namespace perfgate::fuzz
