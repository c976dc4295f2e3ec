#include "framework/system/secrets.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/base/encodings.hpp"
#include "framework/system/url_credentials.hpp"

namespace perfgate {
namespace {

TEST(UrlCredentials, AreHidden) {
  for (const auto& [text, hidden] :
       std::map<std::string, std::string>{{"a://u:pw@h/x b://:pw@h", "a://u:***@h/x b://:***@h"},
                                          {"a://u:p@w@h:80/x@y", "a://u:***@h:80/x@y"},
                                          {"a://u:p/w#1@h/x", "a://u:***@h/x"},
                                          {"a://u:pw@h,b://u:pw@h", "a://u:***@h,b://u:***@h"},
                                          {"https://abcdefghij0123456789@h", "https://***@h"},
                                          {"'a://h?n=1&access_token=t&X-Amz-Signature=s'",
                                           "'a://h?n=1&access_token=***&X-Amz-Signature=***'"}}) {
    EXPECT_EQ(without_url_credentials(text), hidden);
  }
}

TEST(UrlCredentials, AreNotPortsUsersOrVariables) {
  for (const char* text : {"ssh://git@h:22/x", "http://h:80/@scope", "http://[::1]/a@b", "u:pw@h",
                           "http://h:${PORT}/@a", "a://u:${TOKEN}@h", "a://u:$PW@h", "a://h x:y@z",
                           "docker://ubuntu:24.04@sha256:ab", "a://h?max_tokens=5", "://"}) {
    EXPECT_EQ(without_url_credentials(text), text);
  }
}

TEST(Secrets, AreFoundBehindEscapes) {
  const Secrets secrets(Variables{{"A_TOKEN", "a/b \"c\"\u00e9'\U0001f511"}});
  for (const std::string spelling :
       {"a%2Fb%20%22c%22%C3%A9%27%F0%9F%94%91", "a/b+%22c%22%c3%a9'%f0%9f%94%91",
        R"(a\/b \"c\"\u00e9'\ud83d\udd11)", R"(a/b "c"\xc3\xa9\'\xf0\x9f\x94\x91)"}) {
    EXPECT_EQ(secrets.masked("5% <" + spelling + "> \\"), "5% <${A_TOKEN}> \\");
    EXPECT_EQ(secrets.struck("<" + spelling + ">"), "<" + std::string(spelling.size(), '*') + ">");
  }
}

TEST(Secrets, AreFoundInBase64WhereverTheyStart) {
  EXPECT_EQ(to_base64("foobar?>"), "Zm9vYmFyPz4");
  const Secrets secrets(Variables{{"A_TOKEN", "0123456789"}});
  for (const std::string user : {"", ":", "u:", "me:"}) {
    EXPECT_THAT(secrets.masked(to_base64(user + "0123456789\n")), testing::HasSubstr("${A_TOKEN}"));
    EXPECT_FALSE(secrets.occur_in(to_base64(user + "0123056789\n")));
  }
}

TEST(Secrets, ThatOverlapOrSpanLinesLeaveNothing) {
  const Secrets secrets(Variables{
      {"A_KEY", "01234567"}, {"B_KEY", "456789abcd"}, {"C_KEY", "first line\nsecond line"}});
  EXPECT_EQ(secrets.struck("<0123456789abcd>"), "<**************>");
  EXPECT_EQ(secrets.struck("second line\n"), "***********\n");
  EXPECT_EQ(secrets.masked(R"("first line\nsecond line")"), R"("${C_KEY}")");
}

TEST(Secrets, IncludeThePasswordOfAUrlOnItsOwn) {
  const Secrets secrets(
      Variables{{"DB", "db://u:pass%40word@h"}, {"PG", "postgres://u:postgres@h"}});
  EXPECT_EQ(secrets.masked("pass@word postgres"), "*** postgres");
  EXPECT_EQ(secrets.struck("db://u:pass%40word@h"), "db://u:***********@h");
}

TEST(Secrets, LeaveNamesAloneThatMatchByCoincidence) {
  const Secrets secrets(
      Variables{{"A_KEY", "training"}, {"B_KEY", "resnet-50"}, {"C_KEY", "x1y2z3w4"}});
  EXPECT_EQ(secrets.for_names("nvtx:resnet-50").masked("training resnet-50 x1y2z3w4"),
            "training resnet-50 ${C_KEY}");
}

TEST(Secrets, OfOtherServicesAreStillInherited) {
  const Variables kept{{"DB", "db://u:password@h"}};
  Variables all = kept;
  all["GITHUB_TOKEN"] = "0123456789";
  all["HEADER"] = "Basic " + to_base64("x-access-token:0123456789");
  EXPECT_EQ(without_forge_tokens(all), kept);
}

}  // namespace
}  // namespace perfgate
