#include "framework/suite/schema.hpp"

#include <fmt/format.h>

#include "framework/base/text.hpp"
#include "framework/metrics/metric.hpp"
#include "framework/suite/limits.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/framework/suite/parsing.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/files.hpp"

namespace perfgate::test {
namespace {

using Suites = std::vector<std::string>;

/// Those of `suites` that a real validator refuses. Debian's Python is the one that has it.
Suites refused_by_schema(const Suites& suites) {
  const Sandbox box;
  box.write("schema.json", suite_schema());
  for (std::size_t index = 0; index < suites.size(); ++index) {
    box.write(fmt::format("{:04}.toml", index), suites[index]);
  }
  const Outcome outcome =
      box.sh(R"(/usr/bin/python3 "$SOURCE/tests/framework/suite/validate.py" schema.json *.toml)");
  EXPECT_EQ(outcome.code, 0) << outcome;
  Suites refused;
  for (const std::string_view name : split(outcome.out, '\n')) {
    if (!name.empty()) {
      refused.push_back(suites.at(std::stoul(std::string(name))));
    }
  }
  return refused;
}

/// A page's examples of suites. One that shows only some tables gets a workload to hold them.
Suites examples_in(const Path& page) {
  Suites examples;
  const std::string text = read_file(page);
  const std::string fence = "```toml\n";
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    const std::string example = text.substr(at, text.find("```", at) - at);
    examples.push_back(example.find("[[workload]]") == std::string::npos ? workload_with(example)
                                                                         : example);
  }
  return examples;
}

Suites examples_in_manual() {
  Suites suites;
  for (const Path& page : matching_files(source_file(""), "{*,docs/*,docs/*/*}.md")) {
    std::ranges::move(examples_in(page), std::back_inserter(suites));
  }
  return suites;
}

TEST(Manual, HasOnlySuitesThatLoad) {
  const Suites suites = examples_in_manual();
  ASSERT_FALSE(suites.empty());
  for (const std::string& suite : suites) {
    EXPECT_NO_THROW(suite_of(suite)) << suite;
  }
}

TEST(Schema, AcceptsOurSuitesAndTheManualsExamples) {
  Suites suites = examples_in_manual();
  const std::size_t examples = suites.size();
  for (const Path& file : matching_files(source_file("suites"), "*.toml")) {
    suites.push_back(read_file(file));
  }
  ASSERT_GT(examples, 0);
  ASSERT_GT(suites.size(), examples);
  EXPECT_THAT(refused_by_schema(suites), IsEmpty());
}

TEST(Schema, AgreesWithTheLoaderOnEachMetricInEachScope) {
  std::vector<std::string_view> metrics = metric_names();
  metrics.insert(metrics.end(), {"kernel_tim", "smsp__inst_executed.sum"});
  Suites suites;
  for (const std::string_view metric : metrics) {
    for (const char* table : {"budgets", "kernels.k", "ranges.r", "benchmarks.b"}) {
      suites.push_back(fmt::format(
          "[[workload]]\nname = 'w'\ntraces = '*'\n{}.'{}' = {{ gate = false }}", table, metric));
    }
  }
  const Suites refused = refused_by_schema(suites);
  std::erase_if(suites, [](const std::string& suite) {
    try {
      return !suite_of(suite).workloads.empty();
    } catch (const Error&) {
      return false;
    }
  });
  EXPECT_THAT(refused, AllOf(testing::ContainerEq(suites), testing::Not(IsEmpty())));
}

TEST(Schema, KnowsEveryKeyOfABudget) {
  const auto keys = nlohmann::json::parse(suite_schema())["definitions"]["budget"]["properties"];
  EXPECT_EQ(keys.size(), suite_file::k_budget_keys.size());
  for (const std::string_view key : suite_file::k_budget_keys) {
    EXPECT_TRUE(keys.contains(key)) << key;
  }
}

TEST(Schema, RefusesMisspeltKeysAndWrongTypesAsTheLoaderDoes) {
  Suites suites{"", "[workload]\nname = 'w'", "[[workload]]\ncommand = 'x'",
                "nmae = 's'\n" + workload_with(""), "[defaults]\nname = 'w'\n" + workload_with("")};
  for (const char* line : {"warmups = 1",
                           "warmup = '1'",
                           "warmup = -1",
                           "runs = 0",
                           "runs = 1.5",
                           "runs = { mx = 3 }",
                           "source = 'gpu'",
                           "watch_device = 'no'",
                           "setup = []",
                           "setup = 1",
                           "env = ['A']",
                           "env.A = []",
                           "matrix.a = 1",
                           "timeout = true",
                           "cwd = 1",
                           "budgets.kernel_time = '2%'",
                           "budgets.kernel_time = {}",
                           "budgets.kernel_time = { max_increse = '2%' }",
                           "budgets.kernel_time = { gate = 'no' }",
                           "kernels.kernel_time = { max = 0 }"}) {
    suites.push_back(workload_with(line));
  }
  EXPECT_THAT(refused_by_schema(suites), testing::ContainerEq(suites));
  for (const std::string& suite : suites) {
    EXPECT_THROW(suite_of(suite), Error) << suite;
  }
}

}  // namespace
}  // namespace perfgate::test
