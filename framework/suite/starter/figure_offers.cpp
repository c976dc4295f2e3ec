#include "framework/suite/starter/figure_offers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <regex>
#include <utility>

#include "framework/base/text.hpp"
#include "framework/formats/json.hpp"
#include "framework/metrics/metric.hpp"

namespace perfgate {
namespace {

constexpr std::size_t k_most_offers = 6;
constexpr std::size_t k_lines_searched = 200;
/// std::regex takes stack in proportion to what it searches.
constexpr std::size_t k_longest_line = 1000;

/// "decode_tokens_per_s" for "Decode: tokens/s".
std::string key_for(std::string_view words) {
  static const std::regex others("[^a-z0-9]+");
  const std::string key =
      std::regex_replace(replace_all(lower_case(words), "/", " per "), others, " ");
  return replace_all(trim(key), " ", "_");
}

/// Whether a key has any of some words, which are joined by "|".
class WordTest {
 public:
  explicit WordTest(const std::string& words) : regex_("(^|_)(" + words + ")(_|$)") {}
  bool operator()(const std::string& key) const { return std::regex_search(key, regex_); }

 private:
  std::regex regex_;
};

/// Adds `offer` if its `words` say that it is a rate or a latency.
void consider(std::vector<FigureOffer>& offers, std::string_view words, FigureOffer offer) {
  static const WordTest is_rate(
      "per_(s|sec|second)|throughput|bandwidth|[tqfri]ps|[gm]bps|[gtp]flops?");
  static const WordTest is_latency("latency|ttft|tpot|itl|ms|us");
  // Those of set-up, extremes, and what tqdm counts.
  static const WordTest is_beside_the_point(
      "(load|compil|init|start|warm|setup|download|stamp|timestamp|timeout)[a-z]*|min|max|std|"
      "stddev|eta|took|it_per_s");
  offer.name = key_for(words);
  offer.is_rate = is_rate(offer.name);
  if ((offer.is_rate || is_latency(offer.name)) && !is_beside_the_point(offer.name)) {
    offer.name.insert(0, find_metric(offer.name) != nullptr ? "printed_" : "");
    offers.push_back(std::move(offer));
  }
}

void offer_keys(std::vector<FigureOffer>& offers, const Json& object) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_number() && value > 0) {
      consider(offers, key, {.json_key = key, .value = value.dump()});
    }
  }
}

/// Numbers with a label before them, a unit after them, or both.
void offer_numbers(std::vector<FigureOffer>& offers, const std::string& line) {
  static const std::regex number(
      R"re((?:\b((?:[A-Za-z]+ )?[A-Za-z][\w/]*['"]? ?[:=] *['"]?|[A-Za-z]\w* )|(?:^|[\s(\[|]))(\d+(?:\.\d+)?(?:e\+?\d+)?)(?![.,]?\d))re"
      R"re((?: ?([A-Za-z]+(?:/| per )s(?:ec|econd)?|[mu]s(?:(?:/| a | per )[a-z]+)?|[GTP]FLOP[Ss]?|[fq]ps|[FQ]PS)\b)?)re");
  static const std::regex spaces(" +");
  for (std::sregex_iterator match(line.begin(), line.end(), number);
       match != std::sregex_iterator(); ++match) {
    const std::string label = match->str(1);
    const std::string unit = match->str(3);
    // A bare time could be that of anything.
    if (label.empty() && (unit == "ms" || unit == "us")) {
      continue;
    }
    const std::string pattern = (label.empty() ? "" : R"(\b)") + label + "([0-9][0-9.e+]*)" +
                                (unit.empty() ? "" : " " + unit);
    consider(offers, fmt::format("{} {}", label, unit),
             {.regex = std::regex_replace(pattern, spaces, " *"), .value = match->str(2)});
  }
}

}  // namespace

std::vector<FigureOffer> figures_printed_in(std::string_view output) {
  std::vector<FigureOffer> offers;
  const std::vector<std::string_view> lines = split_at_any(output, "\r\n");
  for (const std::string_view raw :
       lines | std::views::reverse | std::views::take(k_lines_searched)) {
    const std::string line = printable(raw);
    if (const Json json = Json::parse(line, nullptr, /*allow_exceptions=*/false);
        json.is_object()) {
      offer_keys(offers, json);
    } else if (line.size() <= k_longest_line && line.find("%|") == std::string::npos) {
      offer_numbers(offers, line);
    }
  }
  std::map<std::string, int> times;
  std::erase_if(offers, [&](const FigureOffer& offer) { return ++times[offer.name] > 1; });
  for (FigureOffer& offer : offers) {
    offer.is_repeated = times[offer.name] > 1;
  }
  std::ranges::stable_partition(offers, &FigureOffer::is_rate);
  offers.resize(std::min(offers.size(), k_most_offers));
  return offers;
}

}  // namespace perfgate
