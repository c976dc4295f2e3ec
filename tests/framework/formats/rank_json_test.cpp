#include "framework/formats/rank_json.hpp"

#include <gtest/gtest.h>

#include "framework/base/error.hpp"

namespace perfgate::test::rank_json {
namespace {

using namespace std::chrono_literals;

RankSummary example() {
  constexpr Nanos today(1'790'857'026'000'000'001);
  return {.seat = {3, 1},
          .host = "node-b",
          .figures = {{"wall_time", 5e9}},
          .kinds = {{"AllReduce", 1, 2ms}, {"SendRecv", 7, 9ms}},
          .collectives = {{1, {today + 1ms, today + 2ms}}, {0, {today, today + 2ms}}},
          .doings = {{"running kernels", "gemm", 4s}}};
}

RankSummary read_back(const Json& json) {
  RankSummary rank;
  read_into(JsonField(parse_json(format_json(json))), rank);
  return rank;
}

TEST(RankJson, KeepsEveryNanosecond) {
  EXPECT_EQ(read_back(json_of(example())), example());
  EXPECT_EQ(read_back(json_of(RankSummary{})), RankSummary{});
}

TEST(RankJson, RefusesDamagedCollectives) {
  for (const char* text : {"0 5 ", "2 5 1 ", "-1 5 1 ", "0 5 -1 ", "0 5 1 0 -1 1 ", "0 x 1 ",
                           "0 4000000000000000000 1 0 4000000000000000000 1 "}) {
    Json json = json_of(example());
    json["collectives"] = text;
    EXPECT_THROW(read_back(json), Error) << text;
  }
}

}  // namespace
}  // namespace perfgate::test::rank_json
