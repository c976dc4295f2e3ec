#include "probes/cupti/search.hpp"

#include <link.h>

#include <algorithm>
#include <cstdlib>

#include "probes/wire/cupti_wheels.hpp"

namespace perfgate::probe {
namespace {

void add_once(std::vector<std::string>& list, const std::string& entry) {
  if (std::ranges::find(list, entry) == list.end()) {
    list.push_back(entry);
  }
}

/// Folders that belong to the workload: beside its CUDA runtime, and in its Python packages.
std::vector<std::string> own_folders(const CuptiSearch& search) {
  std::vector<std::string> folders;
  for (const std::string& library : search.loaded) {
    if (const std::size_t name = library.rfind("/libcudart."); name != std::string::npos) {
      add_once(folders, library.substr(0, name + 1));
    }
    for (const std::string packages : {"/site-packages/", "/dist-packages/"}) {
      if (const std::size_t at = library.find(packages); at != std::string::npos) {
        for (int major = search.driver_major; major >= wire::k_oldest_cupti; --major) {
          add_once(folders, library.substr(0, at) + packages + wire::cupti_wheel_folder(major));
        }
      }
    }
  }
  return folders;
}

}  // namespace

CuptiSearch current_search(int driver_version) {
  CuptiSearch search{.driver_major = driver_version / 1000};
  if (const char* chosen = std::getenv("PERFGATE_CUPTI")) {
    search.chosen = chosen;
  }
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"}) {
    if (const char* toolkit = std::getenv(variable)) {
      search.toolkits.emplace_back(toolkit);
    }
  }
  search.toolkits.emplace_back("/usr/local/cuda");
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* loaded) {
        static_cast<std::vector<std::string>*>(loaded)->emplace_back(library->dlpi_name);
        return 0;
      },
      &search.loaded);
  return search;
}

std::vector<std::string> cupti_candidates(const CuptiSearch& search) {
  if (!search.chosen.empty()) {
    return {search.chosen};
  }
  for (const std::string& library : search.loaded) {
    // Wheels that bundle a library put a hash after its name.
    const std::string name = library.substr(library.rfind('/') + 1);
    if (name.starts_with("libcupti.so") || name.starts_with("libcupti-")) {
      return {library};
    }
  }
  std::vector<std::string> folders = own_folders(search);
  for (const std::string& toolkit : search.toolkits) {
    for (const char* folder : {"/lib64/", "/extras/CUPTI/lib64/", "/lib/"}) {
      add_once(folders, toolkit + folder);
    }
  }
  folders.emplace_back();  // The dynamic loader's own search.

  std::vector<std::string> candidates;
  for (const std::string& folder : folders) {
    for (int major = search.driver_major; major >= wire::k_oldest_cupti; --major) {
      candidates.push_back(folder + wire::cupti_file_name(major));
    }
  }
  return candidates;
}

}  // namespace perfgate::probe
