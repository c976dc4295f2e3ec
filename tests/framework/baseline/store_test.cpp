#include "framework/baseline/store.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "framework/base/text.hpp"
#include "framework/formats/measurement_json.hpp"
#include "framework/system/atomic_file.hpp"
#include "framework/system/file_pattern.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/measurements.hpp"

namespace perfgate::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Store : testing::Test {
  /// The error from loading a baseline file that holds `text`.
  std::string error_for(const std::string& text) const {
    make_writable_folder(file.parent_path());
    std::ofstream(file) << text;
    return error_of([&] { store.load(run); });
  }

  TemporaryFolder folder;
  BaselineStore store{folder.path()};
  Path file = folder.path() / "train/h100/mnist.json";
  Measurement run =
      with({{.suite = "train", .workload = "mnist", .gpu = "h100"}, 2},
           {{subject_of(Scope{}), {{"kernel_time", {{10, 11}}}, {"wall_time", {{20, 21}}}}},
            kernel_record("k", {30, 31}, {1, 1})});
};

TEST_F(Store, GivesBackWhatWasLastSaved) {
  EXPECT_FALSE(store.load(run));
  store.save(run);
  run.reason = "a larger batch";
  store.save(run);
  EXPECT_EQ(store.load(run), run);
  EXPECT_THAT(matching_files(folder.path(), "*/*/{.*,*}"), ElementsAre(file));
}

TEST_F(Store, NamesButNeverUsesAnotherModelsBaseline) {
  store.save(run);
  store.save({{.suite = "train", .workload = "other", .gpu = "t4"}});
  EXPECT_THAT(store.other_gpus(run), ElementsAre());
  run.gpu = "a100";
  EXPECT_FALSE(store.load(run));
  EXPECT_THAT(store.other_gpus(run), ElementsAre("h100"));

  write_file(store.file_for(run), read_file(file));
  EXPECT_THAT(error_of([&] { store.load(run); }), HasSubstr("measured on h100, not on a100"));
}

TEST_F(Store, KeepsAnyNameInsideItsFolder) {
  run.suite = "..";
  run.gpu = "/gpu";
  run.workload = "../a b";
  store.save(run);
  EXPECT_EQ(store.file_for(run), folder.path() / "%2E./%2Fgpu/%2E.%2Fa%20b.json");
  EXPECT_EQ(store.load(run), run);
}

TEST_F(Store, NeitherSavesNorLoadsAnInvalidRun) {
  run.problem = Problem{"it crashed"};
  EXPECT_THROW(store.save(run), std::logic_error);
  EXPECT_FALSE(std::filesystem::exists(file));
  EXPECT_THAT(error_for(format_baseline(run)), HasSubstr("holds an invalid run"));
}

TEST_F(Store, SaysWhatIsDamaged) {
  const std::string good = format_baseline(run);
  const std::vector<std::tuple<std::string, std::string, const char*>> edits{
      {good, " \n", "it is empty"},
      {good, "[]", "it is not an object"},
      {good, "{}", "'schema' is missing"},
      {good, good + good, "is not valid JSON"},
      {good, std::string(1000, '['), "it is nested too deeply"},
      {R"(  "runs")", "<<<<<<< HEAD\n  \"runs\"", "it has unresolved merge conflicts"},
      {R"("train")", "train", "line 3 is not valid JSON"},
      {R"("runs": 2)", R"("runs": -2)", "'runs' is not a count"},
      {"[10, 11]", "[10]",
       "'figures.workload[0].kernel_time' is not one measurement for each of the 2 runs"},
      {"[10, 11]", "[10, -11]", "'figures.workload[0].kernel_time' is not one measurement"},
      {"[10, 11]", "[10, null]", "'figures.workload[0].kernel_time[1]' is not a number"},
      {"[10, 11]", "[10, 1e999]", "a number is out of range"},
      {"[10, 11]", "null", "'figures.workload[0].kernel_time' is missing"},
      {R"("kind": "workload")", R"("kind": "x")", "'figures.x' is missing"},
      {R"("kind": "workload")", R"("kind": "kernel")",
       "'figures.kernel' is not a list with an entry"},
      {R"("subjects")", R"("subjects": [], "was")", "it has no figures"},
      {"[30, 31]", "[]", "'figures.kernel[0].time_ns' is not one measurement"},
      {"time_ns", "time", "a kernel lacks its time"}};
  for (const auto& [from, to, cause] : edits) {
    EXPECT_THAT(error_for(replace_all(good, from, to)),
                testing::AllOf(testing::StartsWith(file.string() + ": this baseline is damaged: "),
                               HasSubstr(cause), HasSubstr("perfgate bless")));
  }
}

TEST_F(Store, RefusesABaselineCutAnywhere) {
  const std::string good = format_baseline(run);
  for (std::size_t size = 1; size <= good.rfind('}'); ++size) {
    EXPECT_THAT(error_for(good.substr(0, size)), HasSubstr("it is cut short")) << size;
  }
}

TEST_F(Store, DoesNotTakeABrokenLinkOrAFolderForNoBaseline) {
  make_writable_folder(file);
  EXPECT_THROW(store.load(run), Error);
  std::filesystem::remove(file);
  std::filesystem::create_symlink("gone", file);
  EXPECT_THROW(store.load(run), Error);
}

TEST_F(Store, TellsANewerSchemaFromDamage) {
  EXPECT_THAT(error_for(R"({"schema": 99})"), HasSubstr("has format version 99"));
  EXPECT_THROW(store.load(run), NewerFormat);
  EXPECT_THAT(error_for(R"({"schema": 0})"), HasSubstr("has no valid format version"));
}

TEST_F(Store, ReadsABaselineThatAWindowsEditorSaved) {
  write_file(file, "\xEF\xBB\xBF" + replace_all(format_baseline(run), "\n", "\r\n"));
  EXPECT_EQ(store.load(run), run);
}

}  // namespace
}  // namespace perfgate::test
