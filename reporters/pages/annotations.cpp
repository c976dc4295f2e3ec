#include "reporters/pages/annotations.hpp"

#include <fmt/format.h>

#include <map>

#include "framework/base/text.hpp"
#include "reporters/check_text.hpp"
#include "reporters/wording.hpp"

namespace perfgate {
namespace {

constexpr int k_annotations_a_level = 10;
constexpr std::size_t k_longest_annotation = 4000;

std::string as_message(std::string_view text) {
  return replace_all(ellipsize(one_line(text), k_longest_annotation), "%", "%25");
}

std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_message(text), ":", "%3A"), ",", "%2C");
}

class Annotations {
 public:
  void add(std::string_view level, const Place& place, std::string_view title,
           std::string_view message) {
    if (++counts_[level] > k_annotations_a_level) {
      return;
    }
    text_ += fmt::format("::{} ", level);
    if (!place.file.empty()) {
      text_ += fmt::format("file={},", as_property(place.file));
      text_ += place.line > 0 ? fmt::format("line={},", place.line) : "";
    }
    text_ += fmt::format("title={}::{}\n", as_property(title), as_message(message));
  }

  const std::string& text() const { return text_; }

 private:
  std::map<std::string_view, int> counts_;
  std::string text_;
};

}  // namespace

std::string render_annotations(const Report& report) {
  Annotations annotations;
  for (const WorkloadReport* workload : worst_first(report.workloads)) {
    const std::string title = workload_title(report, *workload);
    if (const std::optional<Problem>& problem = workload->problem) {
      annotations.add("error", {}, title + " could not be measured",
                      problem->cause + (problem->remedy.empty() ? "" : "; " + problem->remedy));
    }
    const std::string cause =
        workload->findings.empty() ? "" : " " + workload->findings.front().summary;
    for (const Check* check : worst_first(workload->checks)) {
      const Tone tone = verdict_tone(*check, report.strict);
      if (check->budget.gate && tone != Tone::good) {
        annotations.add(
            tone == Tone::bad ? "error" : "warning", check->budget.place,
            fmt::format("{}: {} {}", title, check_name(*check), verdict_text(check->verdict)),
            fmt::format("{}{}{}.{}", check_sentence(*check), check->note.empty() ? "" : ": ",
                        check->note, cause));
      }
    }
  }
  return annotations.text();
}

}  // namespace perfgate
