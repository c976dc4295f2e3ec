#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/importers/runs.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/sources/sources.hpp"
#include "framework/sampling/joined_ranks.hpp"
#include "framework/sampling/sampler.hpp"
#include "framework/system/file_pattern.hpp"

namespace perfgate {
namespace {

/// Changes when `file` is replaced or written. It asks no clock, since a file server's may differ
/// from ours.
auto version_of(const Path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return std::tuple(file, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec);
}

class FileSource final : public SampleSource {
 public:
  explicit FileSource(Launcher launcher)
      : launcher_(std::move(launcher)), sampler_(launcher_.workload(), launcher_.provenance()) {}

  void set_up() override {
    const Workload& workload = launcher_.workload();
    const auto find_files = [&] { return matching_files(workload.folder, workload.traces); };
    std::set<decltype(version_of({}))> before;
    for (const Path& file : workload.setup ? find_files() : std::vector<Path>()) {
      before.insert(version_of(file));
    }
    launcher_.set_up();
    std::vector<Path> files = find_files();
    std::vector<Path> fresh = files;
    std::erase_if(fresh, [&](const Path& file) { return before.contains(version_of(file)); });
    if (!fresh.empty() && fresh.size() < files.size()) {
      launcher_.announce(fmt::format("leaving out {} from before the setup",
                                     counted(files.size() - fresh.size(), "file")));
      files = std::move(fresh);
    }
    if (files.empty()) {
      throw Error(to_string(workload.place), fmt::format("no file matches '{}'", workload.traces),
                  "'traces' is relative to the suite file");
    }
    std::ranges::transform(files, files.begin(),
                           [](const Path& file) { return std::filesystem::proximate(file); });
    runs_ = group_into_runs(files);
  }

  Sample take(RunKind kind, int number) override {
    check_interrupt();
    const RunFiles& run = runs_.at(number - 1);
    last_file_ = run.front().path;
    const Trace trace = launcher_.without_secrets(join_ranks(import_run(run)));
    with_stacks_ = trace.captured.has(Activity::stacks) ? number : with_stacks_;
    return sampler_.sample(kind, trace);
  }

  std::optional<Origins> locate() override {
    return with_stacks_ > 0 ? take(RunKind::origins, with_stacks_).origins : std::nullopt;
  }

  void follow(const StepMarker& marker) override { sampler_.follow(marker); }

  RunLimits limits() const override {
    const auto runs = static_cast<int>(runs_.size());
    return {runs, runs};
  }

  Provenance provenance() const override { return sampler_.provenance(); }

  Problem with_origin(Problem problem) const override {
    return launcher_.with_origin(std::move(problem), last_file_);
  }

 private:
  Launcher launcher_;
  Sampler sampler_;
  std::vector<RunFiles> runs_;
  Path last_file_;
  /// The number of a run that has stacks; zero if none was seen.
  int with_stacks_ = 0;
};

}  // namespace

std::unique_ptr<SampleSource> file_source(Launcher launcher) {
  return std::make_unique<FileSource>(std::move(launcher));
}

}  // namespace perfgate
