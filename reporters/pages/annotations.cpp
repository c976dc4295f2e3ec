#include "reporters/pages/annotations.hpp"

#include <fmt/format.h>

#include <map>

#include "framework/base/text.hpp"
#include "reporters/document/text.hpp"
#include "reporters/line_remarks.hpp"

namespace perfgate {
namespace {

constexpr EnumNames<LineRemark::Level, 3> k_annotation_levels{{"notice", "warning", "error"}};
/// GitHub shows ten of a level for a step, and the action adds a notice of its own.
constexpr int k_annotations_a_level = 10;
constexpr int k_most_notices = 9;
constexpr std::size_t k_longest_annotation = 4000;

std::string as_message(std::string_view text) {
  return replace_all(ellipsize(one_line(text), k_longest_annotation), "%", "%25");
}

std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_message(text), ":", "%3A"), ",", "%2C");
}

std::string as_command(const LineRemark& remark) {
  std::string text = fmt::format("::{} ", k_annotation_levels.of(remark.level));
  if (const Place& place = remark.place; !place.file.empty()) {
    text += fmt::format("file={},", as_property(place.file));
    text += place.line > 0 ? fmt::format("line={},", place.line) : "";
  }
  return text +
         fmt::format("title={}::{}\n", as_property(remark.title), as_message(remark.message));
}

}  // namespace

std::string render_annotations(const Report& report) {
  std::map<LineRemark::Level, int> counts;
  std::string text;
  for (const LineRemark& remark : line_remarks(report)) {
    const bool is_notice = remark.level == LineRemark::Level::notice;
    if (++counts[remark.level] <= (is_notice ? k_most_notices : k_annotations_a_level)) {
      text += as_command(remark);
    }
  }
  return text;
}

}  // namespace perfgate
