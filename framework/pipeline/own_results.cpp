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

struct Signature {
  std::string_view file;
  bool (*test)(const char* mark, std::ifstream& file);
  /// A key that it has beside "schema", or a pattern for fnmatch, of the file's start without its
  /// white space.
  const char* mark;
};

constexpr auto k_signatures = std::to_array<Signature>({
    {"report.json", has_schema_and, "outcome"},
    {"runs.json", has_schema_and, "workloads"},
    {"shard.json", has_schema_and, "plan"},
    {"report.md", starts_as, "##*([! -~])perfgate*[*][*]Result:*"},
    {"junit.xml", starts_as, R"(<?xml*<testsuitesname="perfgate"*)"},
    {"report.html", starts_as, "<!doctypehtml>*default-src'none'*<title>perfgate*"},
    {"perfgate-code-quality.json", starts_as, R"(\[@(\]|{"check_name":"perfgate/*))"},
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
  std::ifstream stream(file);
  return signature->test(signature->mark, stream);
}

}  // namespace perfgate
