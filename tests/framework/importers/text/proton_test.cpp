#include "framework/base/text.hpp"
#include "framework/sampling/ranges_apart.hpp"
#include "tests/framework/importers/metrics.hpp"
#include "tests/framework/importers/text/reading.hpp"

namespace perfgate::test {
namespace {

using testing::IsSupersetOf;

Trace proton(const std::string& text) {
  return import_text(proton_importer(), text);
}

auto has_kernels(double time, double count) {
  return IsSupersetOf({Pair("kernel_time", time), Pair("kernel_count", count)});
}

TEST(Proton, SumsKernelsWithoutProtonsOwn) {
  const Trace trace = proton(seed("proton.hatchet"));
  const std::map<std::string, double> expected{{"kernel_time", 5'050'000},
                                               {"compute_time", 5'050'000},
                                               {"nccl_time", 0},
                                               {"kernel_count", 31}};
  EXPECT_EQ(metrics_of(trace), expected);
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::kernel, "scale"}), has_kernels(1'050'000, 21));
}

TEST(Proton, ScopesAreRangesWithoutTimesOfTheirOwn) {
  const Trace trace = proton(seed("proton.hatchet"));
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::range, "forward"}), has_kernels(4e6, 10));
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::range, "*"}), has_kernels(5e6, 30));
  EXPECT_FALSE(metrics_of(trace, {Scope::Kind::range, "step"}).contains("wall_time"));
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::range, "idle"}), IsEmpty());

  const TraceView window = select_window(trace, parse_window("nvtx:step")).value();
  const Budget each{.metric = "kernel_time", .scope = {Scope::Kind::range, "*"}, .each = true};
  Sample sample;
  sample_apart(sample, ranges_apart(window, {&each, 1}));
  EXPECT_EQ(sample.subjects.size(), 2);
  EXPECT_EQ(
      sample.subjects[subject_of({Scope::Kind::range, "forward"})].figures["kernel_time"].value,
      4e6);
}

TEST(Proton, ReadsARecordingOfAGraph) {
  const Trace trace = proton(read_file(source_file("tests/fixtures/imports/graph.hatchet")));
  EXPECT_THAT(metrics_of(trace), has_kernels(61'089, 13));
  EXPECT_THAT(metrics_of(trace, {Scope::Kind::range, "replay"}), has_kernels(55'202, 10));
}

TEST(Proton, ReadsTheKeysOfEarlyVersions) {
  const std::string text = seed("proton.hatchet");
  EXPECT_TRUE(proton(replace_all(replace_all(text, "\"count", "\"Count"), "\"time", "\"Time")) ==
              proton(text));
}

TEST(Proton, ReadsTreesAsDeepAsAProgramsStack) {
  const auto nested = [](int depth) {
    std::string text = "[";
    for (int level = 0; level < depth; ++level) {
      text += R"({"frame": {"name": "f"}, "children": [)";
    }
    text += R"x({"frame": {"name": "k"}, "metrics": {"count": 1, "time (ns)": 5}})x";
    for (int level = 0; level < depth; ++level) {
      text += "]}";
    }
    return text + "]";
  };
  EXPECT_THAT(metrics_of(proton(nested(1000)), {Scope::Kind::range, "f"}), has_kernels(5, 1));
  EXPECT_THAT(error_of([&] { proton(nested(1001)); }), HasSubstr("1,000 deep"));
}

TEST(Proton, RefusesWhatHasNoTimesOrWrongOnes) {
  const auto error_with = [](std::string_view from, std::string_view to) {
    return error_of([&] { proton(replace_all(seed("proton.hatchet"), from, to)); });
  };
  EXPECT_THAT(error_with("time (ns)", "cycles"), HasSubstr("no kernel with a time"));
  EXPECT_THAT(error_with("4000000", "-4"), HasSubstr("file:4:"));
  EXPECT_THAT(error_with(R"("count": 20, )", ""), HasSubstr("no 'count'"));
}

}  // namespace
}  // namespace perfgate::test
