#include "framework/formats/shard_json.hpp"

#include "framework/formats/document.hpp"
#include "framework/formats/json.hpp"

namespace perfgate {

std::string format_shard(const Shard& shard) {
  Json document{{"schema", k_shard_schema}, {"index", shard.index}, {"count", shard.count},
                {"commit", shard.commit},   {"terms", shard.terms}, {"plan", shard.plan}};
  if (!shard.budgets.empty()) {
    document["budgets"] = shard.budgets;
  }
  return format_json(document);
}

Shard parse_shard(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{"shard", k_shard_schema, "fetch it again, or run the shard again"};
  return read_document(text, file, kind, [](const JsonField& root) {
    Shard shard{.index = root["index"].count(),
                .count = root["count"].count(),
                .commit = root["commit"].text()};
    if (shard.index < 1 || shard.index > shard.count) {
      root["index"].reject("a number from 1 to 'count'");
    }
    if (const std::optional<JsonField> terms = root.find("terms")) {
      shard.terms = terms->text();
    }
    for (const JsonField& title : root["plan"].items()) {
      shard.plan.push_back(title.text());
    }
    const std::vector<JsonField> budgets = root.optional_items("budgets");
    if (!budgets.empty() && budgets.size() != shard.plan.size()) {
      root["budgets"].reject("a list as long as 'plan'");
    }
    for (const JsonField& words : budgets) {
      shard.budgets.push_back(words.text());
    }
    return shard;
  });
}

}  // namespace perfgate
