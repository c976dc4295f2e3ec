#include "reporters/reporter.hpp"

#include <array>

#include "reporters/pages/code_quality.hpp"
#include "reporters/pages/junit.hpp"
#include "reporters/pages/report.hpp"

namespace perfgate {

std::span<const Reporter> file_reporters() {
  static constexpr auto reporters = std::to_array<Reporter>({
      {"report.md", "Markdown, as in a step summary", render_markdown},
      {"junit.xml", "JUnit XML with a test case for each check", render_junit},
      {"report.html", "A page with plots and a timeline that works offline", render_html},
      {"perfgate-code-quality.json",
       "GitLab's Code Quality report, for the lines of a merge request", render_code_quality},
  });
  return reporters;
}

}  // namespace perfgate
