#include "framework/pipeline/paired/file_kinds.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "framework/base/text.hpp"

namespace perfgate {
namespace {

bool begins_with(const Path& file, std::string_view magic) {
  std::string start(magic.size(), '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start == magic;
}

bool is_compiled(const Path& file) {
  return begins_with(file, "\177ELF");
}

bool is_one_of(const Path& name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name.native()) > 0;
}

bool is_package_folder(const Path& folder) {
  return is_one_of(folder.filename(), {"site-packages", "dist-packages", "node_modules"});
}

/// The folders in which pip describes what it installed into `folder`.
std::vector<Path> distributions_in(const Path& folder) {
  std::vector<Path> found;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".dist-info") {
      found.push_back(entry->path());
    }
  }
  return found;
}

/// By the direct URL that PEP 610 has an installer record.
std::optional<Path> installed_from(const Path& file, const Path& packages) {
  for (const Path& distribution : distributions_in(packages)) {
    const auto url = text_after(distribution / "direct_url.json", "\"file://");
    if (url && text_after(distribution / "RECORD", file.lexically_relative(packages).string())) {
      return replace_all(url->substr(0, url->find('"')), "%20", " ");
    }
  }
  return std::nullopt;
}

}  // namespace

bool lies_within(const Path& path, const Path& root) {
  const Path relative = path.lexically_relative(root);
  return !relative.empty() && *relative.begin() != "..";
}

Path behind_bytecode(const Path& file) {
  if (!file.native().ends_with(".pyc") || file.parent_path().filename() != "__pycache__") {
    return file;
  }
  const std::string name = file.filename().string();
  return file.parent_path().parent_path() / (name.substr(0, name.find('.')) + ".py");
}

bool is_code(const Path& file) {
  return is_one_of(file.extension(), {".py", ".sh", ".so", ".a", ".c", ".cc", ".cpp", ".cu", ".cuh",
                                      ".h", ".hpp", ".ptx", ".fatbin", ".jar", ".jl"}) ||
         is_compiled(file) || begins_with(file, "#!");
}

bool is_installed(const Path& file, const Path& root) {
  std::error_code ignored;
  for (Path folder = file; folder != root && folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_package_folder(folder) || std::filesystem::exists(folder / "pyvenv.cfg", ignored) ||
        std::filesystem::exists(folder / "conda-meta", ignored) ||
        (folder.parent_path() == root && !distributions_in(folder).empty())) {
      return true;
    }
  }
  return false;
}

bool is_cached(const Path& file) {
  const std::string folders = lower_case(file.parent_path().string());
  return std::ranges::none_of(file, is_package_folder) &&
         std::ranges::any_of(
             std::array{"cache", ".triton", "torchinductor"},
             [&](const char* name) { return folders.find(name) != std::string::npos; });
}

bool is_editable_link(const Path& file) {
  return is_package_folder(file.parent_path()) &&
         (file.extension() == ".pth" ||
          file.filename().native().find("_editable") != std::string::npos);
}

std::optional<Path> built_from(const Path& file) {
  if (!is_compiled(file)) {
    return std::nullopt;
  }
  for (Path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (is_package_folder(folder)) {
      return installed_from(file, folder);
    }
    if (const auto home = text_after(folder / "CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=")) {
      return *home;
    }
  }
  return std::nullopt;
}

std::size_t digest_of(const Path& file) {
  std::ifstream input(file);
  std::string block(std::size_t{1} << 16U, '\0');
  std::size_t digest = 0;
  while (input.read(block.data(), std::ssize(block)).gcount() > 0) {
    digest = digest * 1'000'003 +
             std::hash<std::string_view>()(std::string_view(block).substr(0, input.gcount()));
  }
  return digest;
}

bool contents_differ(const Path& a, const Path& b) {
  std::error_code lacks_a;
  std::error_code lacks_b;
  const bool sizes_differ =
      std::filesystem::file_size(a, lacks_a) != std::filesystem::file_size(b, lacks_b);
  return !lacks_a && !lacks_b && (sizes_differ || digest_of(a) != digest_of(b));
}

}  // namespace perfgate
