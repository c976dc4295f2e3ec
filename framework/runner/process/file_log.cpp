#include "framework/runner/process/file_log.hpp"

#include <fcntl.h>

#include <fstream>

#include "framework/runner/installation.hpp"
#include "probes/wire/file_log.hpp"

namespace perfgate {

void FileLog::inject(Variables& variables) const {
  preload(variables, "libperfgate_files.so", scratch());
  // AddressSanitizer refuses to start behind any preloaded library.
  std::string& options = variables["ASAN_OPTIONS"];
  options.append(options.empty() ? "" : ":").append("verify_asan_link_order=0");
  variables[wire::k_file_log_variable] = file().string();
  open_file(file(), O_WRONLY | O_CREAT);
}

std::set<std::string> FileLog::take() const {
  std::set<std::string> paths;
  std::ifstream log(file());
  for (std::string path; std::getline(log, path, '\0');) {
    paths.insert(path);
  }
  const std::ofstream emptied(file());
  return paths;
}

}  // namespace perfgate
