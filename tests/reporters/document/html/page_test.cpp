#include <gmock/gmock.h>

#include "reporters/document/html/html.hpp"
#include "reporters/document/html/markup.hpp"
#include "reporters/document/html/timeline.hpp"
#include "reporters/pages/report.hpp"
#include "tests/reporters/document/html/pages.hpp"

namespace perfgate {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Html, EscapesMarkupQuotesEscapeCodesAndInvalidUtf8) {
  EXPECT_EQ(html::escape("<a b=\"'&>\x1b[31m\xff"), "&lt;a b=&quot;&#39;&amp;&gt;\ufffd");
}

std::string checks_page(const Check& check) {
  return to_html(doc::checks_section({{.checks = {check}}}));
}

TEST(Html, LinksOnlyToTheWeb) {
  EXPECT_THAT(to_html({doc::Paragraph{doc::link("https://a.example/'b", "<c>") +
                                      doc::link("javascript:d", "e")}}),
              HasSubstr("<p><a href='https://a.example/&#39;b'>&lt;c&gt;</a><code>e</code></p>"));
}

TEST(Html, PlotsSamplesAndLimitsOnOneAxis) {
  const Check check{.budget = {.max_increase = Allowance{0.25}},
                    .baseline = 100,
                    .current = 200,
                    .baseline_samples = {100},
                    .current_samples = {150, 200}};
  EXPECT_THAT(checks_page(check),
              AllOf(HasSubstr("cx='8.0' cy='9'"), HasSubstr("class='limit' d='M69.0 "),
                    HasSubstr("cx='130.0' cy='25'"), HasSubstr("cx='252.0' cy='25'")));
  EXPECT_THAT(checks_page({.budget = {.max = 1}}), testing::Not(HasSubstr("<svg")));
}

TEST(Html, SaysWhatATimelineLeavesOut) {
  const WorkloadReport workload{
      .illustration = {std::make_shared<Excerpt>(Excerpt{.events = 9, .left_out = 4})}};
  const auto timeline = std::get<doc::Timeline>(doc::timeline_section({workload}).at(0).content);
  std::size_t room = html::k_timeline_bytes;
  const std::string first = html::draw(timeline, room);
  EXPECT_THAT(first, HasSubstr("leaves out 4 of the events"));
  EXPECT_EQ(room, html::k_timeline_bytes - first.size());
  room = first.size() - 1;
  EXPECT_THAT(html::draw(timeline, room), HasSubstr("Left out to keep this file small"));
}

TEST(Html, PlotsAHugeStallOnALogarithmicAxisAboveTheMedian) {
  const auto plot = [](double longest) {
    return to_html({doc::StepPlot{
        .current = std::make_shared<StepTimes>(StepTimes{4, 2, {2e6, 2e6}, {2e6, longest}})}});
  };
  EXPECT_THAT(plot(9e8), AllOf(HasSubstr("is logarithmic"), HasSubstr(">100 ms<"),
                               HasSubstr("<path class='line longest'")));
  EXPECT_THAT(plot(9e6), AllOf(testing::Not(HasSubstr("is logarithmic")), HasSubstr(">8.00 ms<")));
}

}  // namespace
}  // namespace perfgate
