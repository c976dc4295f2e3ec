#include "framework/runner/installation.hpp"

#include "framework/base/error.hpp"

namespace perfgate {

Path installed_prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

Path installed_file(std::string_view name) {
  Path file = installed_prefix() / PERFGATE_PRIVATE_DIR / name;
  if (!std::filesystem::exists(file)) {
    throw Error(file.string(), "this part of perfgate is missing",
                "keep the installed folders together; in a checkout, run ci/build");
  }
  return file;
}

void preload(Variables& variables, std::string_view name, const Path& scratch) {
  Path library = installed_file(name);
  // The dynamic loader splits its list at spaces and colons, and has no way to quote them.
  if (library.string().find_first_of(" :") != std::string::npos) {
    std::filesystem::create_symlink(library, scratch / name);
    library = scratch / name;
  }
  // Ours goes last, since a sanitizer's runtime insists on being first.
  std::string& list = variables["LD_PRELOAD"];
  list += (list.empty() ? "" : ":") + library.string();
}

bool built_with_cuda() {
  return PERFGATE_HAVE_CUPTI != 0;
}

std::optional<Problem> why_no_tracing() {
  if (built_with_cuda()) {
    return std::nullopt;
  }
  return Problem{"this perfgate was built without a CUDA toolkit and cannot trace a GPU",
                 "install it with pip, or build it again where nvcc and CUPTI are"};
}

}  // namespace perfgate
