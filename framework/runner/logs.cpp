#include "framework/runner/logs.hpp"

#include <fnmatch.h>

#include <vector>

namespace perfgate {
namespace {

constexpr const char* k_log_names = "@(setup|warmup-*|run-*|light-*|counters-*|explain).log";

std::vector<Path> logs_below(const Path& folder) {
  namespace fs = std::filesystem;
  std::vector<Path> logs;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, absent)) {
    if (::fnmatch(k_log_names, entry.path().filename().c_str(), FNM_EXTMATCH) == 0 &&
        !entry.is_directory(absent)) {
      logs.push_back(entry.path());
    }
  }
  return logs;
}

}  // namespace

Path log_folder(std::string_view suite, std::string_view workload) {
  return Path("logs") / safe_file_name(suite) / safe_file_name(workload);
}

void remove_logs(const Path& folder) {
  for (const Path& log : logs_below(folder)) {
    remove_earlier_output(log, "log");
  }
}

}  // namespace perfgate
