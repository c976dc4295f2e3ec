#include "framework/pipeline/own_results.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <string_view>

#include "framework/formats/json.hpp"

namespace perfgate {
namespace {

struct Signature {
  std::string_view file;
  /// For JSON, a key that it has beside "schema". Else a pattern for fnmatch, of the file's start
  /// without its white space.
  const char* mark;
};

constexpr auto k_signatures = std::to_array<Signature>({
    {"report.json", "outcome"},
    {"runs.json", "workloads"},
    {"shard.json", "plan"},
    {"report.md", "##+([! -~])perfgate*[*][*]Result:*"},
    {"junit.xml", R"(<?xml*<testsuitesname="perfgate"*)"},
    {"report.html", "<!doctypehtml>*default-src'none'*<title>perfgate*"},
});

bool has_schema_and(const char* key, std::ifstream& file) {
  const auto is_near_the_top = [](int depth, Json::parse_event_t, Json&) { return depth <= 1; };
  const Json document = Json::parse(file, is_near_the_top, /*allow_exceptions=*/false);
  return document.contains("schema") && document.contains(key);
}

bool starts_as(const char* pattern, std::ifstream& file) {
  std::string start(1024, 0);
  file.read(start.data(), std::ssize(start));
  std::erase_if(start, [](char c) { return c == ' ' || c == '\r' || c == '\n' || c == '\t'; });
  return ::fnmatch(pattern, start.c_str(), FNM_EXTMATCH) == 0;
}

}  // namespace

bool is_own_result(const Path& file) {
  const auto* signature =
      std::ranges::find(k_signatures, file.filename().string(), &Signature::file);
  if (std::error_code absent;
      signature == k_signatures.end() ||
      !std::filesystem::is_regular_file(std::filesystem::symlink_status(file, absent))) {
    return false;
  }
  std::ifstream stream(file);
  return (file.extension() == ".json" ? has_schema_and : starts_as)(signature->mark, stream);
}

}  // namespace perfgate
