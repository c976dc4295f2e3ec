#include <fmt/format.h>
#include <sys/stat.h>

#include <set>
#include <tuple>

#include "framework/base/text.hpp"
#include "framework/importers/import.hpp"
#include "framework/runner/process/interrupt.hpp"
#include "framework/runner/sources/sources.hpp"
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
    files_ = find_files();
    std::vector<Path> fresh = files_;
    std::erase_if(fresh, [&](const Path& file) { return before.contains(version_of(file)); });
    if (!fresh.empty() && fresh.size() < files_.size()) {
      launcher_.announce(fmt::format("leaving out {} from before the setup",
                                     counted(files_.size() - fresh.size(), "file")));
      files_ = std::move(fresh);
    }
    if (files_.empty()) {
      throw Error(to_string(workload.place), fmt::format("no file matches '{}'", workload.traces),
                  "'traces' is relative to the suite file");
    }
  }

  Sample take(RunKind kind, int number) override {
    check_interrupt();
    last_file_ = std::filesystem::proximate(files_.at(number - 1));
    const Trace trace = launcher_.without_secrets(import_file(last_file_));
    with_stacks_ = trace.captured.has(Activity::stacks) ? number : with_stacks_;
    return sampler_.sample(kind, trace);
  }

  std::optional<Origins> locate() override {
    return with_stacks_ > 0 ? take(RunKind::origins, with_stacks_).origins : std::nullopt;
  }

  void follow(const StepMarker& marker) override { sampler_.follow(marker); }

  RunLimits limits() const override {
    const auto files = static_cast<int>(files_.size());
    return {files, files};
  }

  Provenance provenance() const override { return sampler_.provenance(); }

  Problem with_origin(Problem problem) const override {
    return launcher_.with_origin(std::move(problem), last_file_);
  }

 private:
  Launcher launcher_;
  Sampler sampler_;
  std::vector<Path> files_;
  Path last_file_;
  /// The number of a file that has stacks; zero if none was seen.
  int with_stacks_ = 0;
};

}  // namespace

std::unique_ptr<SampleSource> file_source(Launcher launcher) {
  return std::make_unique<FileSource>(std::move(launcher));
}

}  // namespace perfgate
