#include "framework/pipeline/own_results.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <string_view>

namespace perfgate {
namespace {

struct Signature {
  std::string_view file;
  /// A pattern for fnmatch, of the file's start without its white space.
  const char* start;
};

constexpr auto k_signatures = std::to_array<Signature>({
    {"report.json", R"({"schema":+([0-9]),"outcome":*)"},
    {"runs.json", R"({"schema":+([0-9]),"workloads":*)"},
    {"shard.json", R"({"schema":+([0-9]),"index":*)"},
    {"report.md", "##+([! -~])perfgate*[*][*]Result:*"},
    {"junit.xml", R"(<?xml*<testsuitesname="perfgate"*)"},
    {"report.html", "<!doctypehtml>*default-src'none'*<title>perfgate*"},
});

}  // namespace

bool is_own_result(const Path& file) {
  const auto* signature =
      std::ranges::find(k_signatures, file.filename().string(), &Signature::file);
  if (std::error_code absent;
      signature == k_signatures.end() ||
      !std::filesystem::is_regular_file(std::filesystem::symlink_status(file, absent))) {
    return false;
  }
  std::string start(1024, 0);
  std::ifstream(file).read(start.data(), std::ssize(start));
  std::erase_if(start, [](char c) { return c == ' ' || c == '\r' || c == '\n' || c == '\t'; });
  return ::fnmatch(signature->start, start.c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace perfgate
