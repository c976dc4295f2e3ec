#include <gmock/gmock.h>

#include "reporters/forge/api.hpp"

namespace perfgate::test {
namespace {

/// In seconds, at 1000 s into the epoch; -1 for no retry.
std::int64_t delay_after(const forge::Response& response, int retry = 0) {
  const std::chrono::system_clock::time_point now{std::chrono::seconds(1000)};
  return forge::retry_delay(response, retry, now).value_or(std::chrono::seconds(-1)).count();
}

TEST(RetryDelay, IsWhatTheServerAsks) {
  forge::Response limited{403, {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "1042"}}};
  EXPECT_EQ(delay_after(limited), 42);
  limited.headers["retry-after"] = "7";
  EXPECT_EQ(delay_after(limited), 7);
  EXPECT_EQ(delay_after({429, {{"ratelimit-remaining", "0"}, {"ratelimit-reset", "900"}}}), 1);
}

TEST(RetryDelay, OtherwiseDoubles) {
  const forge::Response secondary{403,
                                  {{"x-ratelimit-remaining", "9"}, {"x-ratelimit-reset", "1042"}},
                                  "You have exceeded a secondary rate limit"};
  EXPECT_EQ(delay_after(secondary), 60);
  EXPECT_EQ(delay_after({429}, 2), 240);
  EXPECT_EQ(delay_after({502}, 2), 4);
}

TEST(RetryDelay, IsAbsentForARefusal) {
  EXPECT_EQ(delay_after({403, {}, "Resource not accessible by integration"}), -1);
  EXPECT_EQ(delay_after({404}), -1);
}

}  // namespace
}  // namespace perfgate::test
