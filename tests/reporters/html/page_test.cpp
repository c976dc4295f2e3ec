#include "reporters/html/page.hpp"

#include <gmock/gmock.h>

#include "reporters/html/markup.hpp"
#include "reporters/html/plots.hpp"
#include "reporters/html/timeline.hpp"
#include "tests/reporters/html/pages.hpp"

namespace perfgate {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Html, EscapesMarkupQuotesEscapeCodesAndInvalidUtf8) {
  EXPECT_EQ(html::escape("<a b=\"'&>\x1b[31m\xff"), "&lt;a b=&quot;&#39;&amp;&gt;\ufffd");
}

TEST(Html, PlotsSamplesAndLimitsOnOneAxis) {
  const Check check{.budget = {.max_increase = Allowance{0.25}},
                    .baseline = 100,
                    .current = 200,
                    .baseline_samples = {100},
                    .current_samples = {150, 200}};
  EXPECT_THAT(html::sample_plot(check),
              AllOf(HasSubstr("cx='8.0' cy='9'"), HasSubstr("class='limit' d='M69.0 "),
                    HasSubstr("cx='130.0' cy='25'"), HasSubstr("cx='252.0' cy='25'")));
  EXPECT_EQ(html::sample_plot({.budget = {.max = 1}}), "");
}

TEST(Html, SaysWhatATimelineLeavesOut) {
  const Illustration timeline{std::make_shared<Excerpt>(Excerpt{.events = 9, .left_out = 4})};
  std::size_t room = html::k_timeline_bytes;
  const std::string first = html::timeline(timeline, room);
  EXPECT_THAT(first, HasSubstr("leaves out 4 of the events"));
  EXPECT_EQ(room, html::k_timeline_bytes - first.size());
  room = first.size() - 1;
  EXPECT_THAT(html::timeline(timeline, room), HasSubstr("Left out to keep this file small"));
}

}  // namespace
}  // namespace perfgate
