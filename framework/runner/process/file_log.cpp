#include "framework/runner/process/file_log.hpp"

#include <fcntl.h>

#include <fstream>

#include "framework/runner/installation.hpp"
#include "probes/wire/file_log.hpp"

namespace perfgate {

void FileLog::inject(Variables& variables) const {
  const auto add = [&](const char* name, const std::string& item) {
    std::string& list = variables[name];
    list += (list.empty() ? "" : ":") + item;
  };
  Path library = installed_file("libperfgate_files.so");
  // LD_PRELOAD cannot quote these.
  if (library.string().find_first_of(" :") != std::string::npos) {
    std::filesystem::create_symlink(library, scratch() / library.filename());
    library = scratch() / library.filename();
  }
  add("LD_PRELOAD", library.string());
  // AddressSanitizer refuses to start behind any preloaded library.
  add("ASAN_OPTIONS", "verify_asan_link_order=0");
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
