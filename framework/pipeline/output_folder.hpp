#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "framework/model/measurement.hpp"
#include "framework/model/report.hpp"
#include "framework/model/shard.hpp"
#include "framework/pipeline/folder_wait.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// The `--out` folder of one invocation: reports, logs, and the measurements that `bless` stores.
class OutputFolder {
 public:
  enum class Writes { everything, only_runs };

  /// Creates it, waits to have it alone, and removes the last invocation's results so that they
  /// cannot pass for ours. Files of other tools stay; if one has a name that we need, this and the
  /// writers throw an Error.
  OutputFolder(Path path, const OnWait& on_wait, Writes writes = Writes::everything);

  void write_measurements(std::span<const Measurement> measurements) const;
  void write_shard(const Shard& shard) const;
  /// Last of all, since report.json tells `merge` and `comment` that the rest is there.
  void write_reports(const Report& report) const;

 private:
  void write(std::string_view file, std::string_view contents) const;

  Path path_;
  FolderLock lock_;
};

/// Removes perfgate's reports and measurements in `folder`, unless another perfgate is at work
/// there.
void discard_results(const Path& folder);

/// Each throws an Error if its file is damaged. A folder that is no shard's has no Shard.
Report read_report(const Path& folder);
std::optional<Shard> read_shard(const Path& folder);

/// The measurements in an output folder. Throws an Error if there are none.
std::vector<Measurement> read_measurements(const Path& folder);

/// The same, or those of the folders directly inside it, as when CI artifacts lie side by side.
std::vector<Measurement> read_artifacts(const Path& folder);

}  // namespace perfgate
