#include "framework/runner/process/logs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>

#include <utility>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

constexpr const char* k_log_names =
    "@(setup|explain|@(warmup|run|light|counters)-+([0-9]))?(-discarded-+([0-9])).log";

bool is_taken(const Path& path) {
  std::error_code absent;
  return std::filesystem::exists(std::filesystem::symlink_status(path, absent));
}

}  // namespace

Path log_folder(std::string_view suite, std::string_view workload) {
  return Path("logs") / safe_file_name(suite) / safe_file_name(workload);
}

Logs::Logs(Path out, Path folder) : out_(std::move(out)), folder_(std::move(folder)) {}

Path Logs::add(const Path& wanted) const {
  Path log = wanted;
  for (int number = 2; is_taken(out_ / log); ++number) {
    log.replace_filename(
        fmt::format("{}.{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  make_writable_folder((out_ / log).parent_path());
  write_list({log.string()}, O_APPEND);
  return log;
}

void Logs::remove(const Path& side) const {
  if (!is_taken(out_ / folder_)) {
    return;
  }
  const std::string list = is_taken(list_file()) ? read_file(list_file()) : "";
  std::set<std::string> listed;
  for (const std::string_view log : split(list, '\n')) {
    listed.emplace(log);
  }
  // The list may come from anywhere, so it only chooses among the files that are here.
  for (const std::string& file : files_below(side)) {
    if (listed.contains(file)) {
      remove_earlier_output(out_ / file, "log");
    }
  }
  std::erase_if(listed,
                [&](const std::string& log) { return log.empty() || !is_taken(out_ / log); });
  write_list(listed, O_TRUNC);
}

void Logs::adopt() const {
  if (is_taken(out_ / folder_) && !is_taken(list_file())) {
    std::set<std::string> logs = files_below({});
    std::erase_if(logs, [](const Path& file) {
      return ::fnmatch(k_log_names, file.filename().c_str(), FNM_EXTMATCH) != 0;
    });
    write_list(logs, O_TRUNC);
  }
}

Path Logs::list_file() const {
  // No workload's folder starts with a dot.
  return out_ / folder_.parent_path() / fmt::format(".{}.list", folder_.filename().string());
}

std::set<std::string> Logs::files_below(const Path& side) const {
  namespace fs = std::filesystem;
  const Path top = out_ / folder_;
  std::set<std::string> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           top / side, fs::directory_options::skip_permission_denied, absent)) {
    if (!entry.is_directory(absent)) {
      files.insert((folder_ / entry.path().lexically_relative(top)).string());
    }
  }
  return files;
}

void Logs::write_list(const std::set<std::string>& logs, int flag) const {
  std::string lines;
  for (const std::string& log : logs) {
    lines.append(log).append("\n");
  }
  write_all(open_file(list_file(), O_WRONLY | O_CREAT | O_NOFOLLOW | flag), lines, list_file());
}

}  // namespace perfgate
