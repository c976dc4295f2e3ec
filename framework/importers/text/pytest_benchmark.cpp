#include <fmt/format.h>

#include <map>

#include "framework/importers/text/benchmark_json.hpp"
#include "framework/importers/text/importers.hpp"

namespace perfgate {
namespace {

/// As under the probe: the test's own name, and if others have that too, its file and class.
std::string test_name(const JsonField& test, const std::map<std::string, int>& uses) {
  const std::string name = test["name"].text();
  const std::string full = text_or(test, "fullname", "");
  return uses.at(name) > 1 && full.ends_with("::" + name)
             ? fmt::format("{} ({})", name, full.substr(0, full.size() - name.size() - 2))
             : name;
}

BenchmarkResult test_result(std::string name, const JsonField& test) {
  const JsonField stats = test["stats"];
  const std::optional<JsonField> median = stats.find("median");
  if (!median || median->number() <= 0 || median->number() > 1e9) {
    return {std::move(name), BenchmarkResult::State::failed, "it has no valid median"};
  }
  BenchmarkResult result{.name = std::move(name),
                         .repetitions = static_cast<std::uint64_t>(stats["rounds"].count()),
                         .values = {{"real_time", median->number() * 1e9}}};
  if (const std::optional<JsonField> extra = test.find("extra_info")) {
    for (const std::string& key : extra->keys()) {
      if (const std::optional<JsonField> value = extra->find(key); value && value->is_number()) {
        result.values.emplace(key, value->number());
      }
    }
  }
  return result;
}

void fill_from_pytest_benchmark(const JsonField& root, Trace& trace) {
  // A project's hook can put anything there.
  if (const auto machine = root.find("machine_info"); machine && machine->is_object()) {
    trace.environment.machine = machine_fingerprint(text_or(*machine, "node", ""));
    if (const auto cpu = machine->find("cpu"); cpu && cpu->is_object()) {
      trace.environment.cpu = text_or(*cpu, "brand_raw", "");
    }
  }
  const std::vector<JsonField> tests = root["benchmarks"].items();
  std::map<std::string, int> uses;
  for (const JsonField& test : tests) {
    ++uses[test["name"].text()];
  }
  for (const JsonField& test : tests) {
    trace.benchmarks.push_back(test_result(test_name(test, uses), test));
  }
}

}  // namespace

Importer pytest_benchmark_importer() {
  return {.name = "pytest-benchmark",
          .summary = "pytest-benchmark JSON, from --benchmark-json or --benchmark-save",
          .recognises =
              [](const Candidate& file) {
                return has_json_key(file.head, "machine_info") ||
                       (has_json_key(file.head, "fullname") && has_json_key(file.head, "stats"));
              },
          .read =
              [](const Path& path) {
                return read_benchmark_json(path, {"pytest-benchmark", "--benchmark-json=FILE",
                                                  fill_from_pytest_benchmark});
              }};
}

}  // namespace perfgate
