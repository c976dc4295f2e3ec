#include <gmock/gmock.h>

#include "reporters/pages/junit.hpp"
#include "reporters/pages/report.hpp"
#include "tests/reporters/reports.hpp"

namespace perfgate {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string linked(const Report& report) {
  return render_step_summary(report, {"https://forge.example/a/b/blob", report.revision});
}

TEST(Findings, LeadWithTheirSiteInEveryFormat) {
  const Report report = test::located_report();
  EXPECT_THAT(render_markdown(report),
              HasSubstr("\n- **Cause:** `train/log.py:41`, changed here, calls `.item()` in each "
                        "step: 31 ms, 94% of the slowdown. Keep the sum on the GPU.\n"
                        "- **Line:** `total += loss.item()`\n"
                        "- **Operator:** `aten::item`\n"
                        "- **Also:** `torch/nn/utils/clip_grad.py:7` waits for the GPU: 1 ms.\n"
                        "- **Why:** The host waits more. Syncs went from 1 to 9.\n"));
  for (const std::string& text : {render_console(report, Colour::off), render_junit(report)}) {
    EXPECT_THAT(text, HasSubstr("cause     train/log.py:41, changed here, calls .item() in each"));
  }
  EXPECT_THAT(render_html(report), HasSubstr("<h3><code>train/log.py:41</code>, changed here,"));
}

TEST(Findings, ShowWhatTheyQuoteAsOnePieceOfCode) {
  Report report = test::located_report();
  report.workloads[0].findings[0].evidence = {"The guard `size <= 8` failed."};
  EXPECT_THAT(render_markdown(report), HasSubstr("The guard `size <= 8` failed."));
  EXPECT_THAT(render_html(report), HasSubstr("The guard <code>size &lt;= 8</code> failed."));
}

TEST(Findings, SayWhyTheyHaveNoSite) {
  Report report = test::report_of(test::check_with(Verdict::regressed));
  report.workloads[0].why_no_origins = "The baseline has no stacks.";
  EXPECT_THAT(render_markdown(report), HasSubstr("The baseline has no stacks."));
}

TEST(SourceLinks, LeadToTheUsersLineAtTheMeasuredCommit) {
  Report report = test::located_report();
  report.workloads[0].findings[0].sites[0].file = "a b/#c?)%2e.py";
  EXPECT_THAT(linked(report),
              AllOf(HasSubstr("[`a b/#c?)%2e.py:41`](https://forge.example/a/b/blob/" +
                              report.revision.commit + "/a%20b/%23c%3F%29%252e.py#L41), changed"),
                    HasSubstr(" `torch/nn/utils/clip_grad.py:7` ")));
}

TEST(SourceLinks, AreLeftOutIfTheyCouldLeadElsewhere) {
  for (const char* file : {"../../../other/x.py", "a/../b.py", "/etc/x", "a//b", ""}) {
    Report report = test::located_report();
    report.workloads[0].findings[0].sites[0].file = file;
    EXPECT_THAT(linked(report), Not(HasSubstr("https:"))) << file;
  }
  Report report = test::located_report();
  for (const Revision& revision : {Revision{report.revision.commit, true}, Revision{"main"},
                                   Revision{"../../" + std::string(34, 'a')}}) {
    report.revision = revision;
    EXPECT_THAT(linked(report), Not(HasSubstr("https:"))) << revision.commit;
  }
}

}  // namespace
}  // namespace perfgate
