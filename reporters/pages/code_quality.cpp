#include "reporters/pages/code_quality.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <map>

#include "framework/base/text.hpp"
#include "reporters/line_remarks.hpp"
#include "reporters/source_links.hpp"

namespace perfgate {
namespace {

constexpr EnumNames<LineRemark::Level, 3> k_severities{{"info", "minor", "major"}};
constexpr std::size_t k_longest_description = 4000;

/// FNV-1a, which unlike std::hash is the same in every build.
std::string fingerprint_of(std::string_view text) {
  std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100'0000'01B3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

std::string render_code_quality(const Report& report) {
  auto issues = nlohmann::ordered_json::array();
  // GitLab shows one issue for each fingerprint.
  std::map<std::string, int> uses;
  for (const LineRemark& remark : line_remarks(report)) {
    if (is_repository_path(remark.place.file)) {
      const int use = ++uses[remark.subject];
      issues.push_back({{"check_name", "perfgate/" + one_line(remark.rule)},
                        {"description", ellipsize(one_line(remark.title + ": " + remark.message),
                                                  k_longest_description)},
                        {"fingerprint", fingerprint_of(fmt::format("{} {}", use, remark.subject))},
                        {"severity", k_severities.of(remark.level)},
                        {"location",
                         {{"path", one_line(remark.place.file)},
                          {"lines", {{"begin", std::max(remark.place.line, 1)}}}}}});
    }
  }
  return issues.dump(2) + "\n";
}

}  // namespace perfgate
