#include "probes/cupti/libraries.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <utility>

#include "probes/spool/own_events.hpp"

namespace perfgate::probe {

std::string cuda_library_in(std::string_view mapping) {
  constexpr auto known = std::to_array<std::string_view>(
      {"libcublas", "libcublasLt", "libcudart", "libcudnn", "libcufft", "libcurand", "libcusolver",
       "libcusparse", "libcutensor", "libnccl", "libnvinfer", "libnvrtc"});
  constexpr std::string_view infix = ".so.";
  const std::string_view file = mapping.substr(mapping.rfind('/') + 1);
  const std::string_view name = file.substr(0, file.find(infix));
  if (name.size() == file.size() || std::ranges::count(known, name) == 0) {
    return "";
  }
  const std::string_view rest = file.substr(name.size() + infix.size());
  const std::string_view version = rest.substr(0, rest.find_first_of(" \n"));
  return version.find('.') == std::string_view::npos
             ? ""
             : std::string(name).append("=").append(version);
}

void mark_cuda_libraries() {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> maps(std::fopen("/proc/self/maps", "re"));
  std::array<char, 4096> line{};
  std::string last;
  while (maps && std::fgets(line.data(), static_cast<int>(line.size()), maps.get()) != nullptr) {
    // A library's mappings follow each other.
    if (std::string library = cuda_library_in(line.data()); !library.empty() && library != last) {
      write_own(wire::Range::Edge::mark, now(), std::string(wire::k_library) + library);
      last = std::move(library);
    }
  }
}

}  // namespace perfgate::probe
