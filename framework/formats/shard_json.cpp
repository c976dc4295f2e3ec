#include "framework/formats/shard_json.hpp"

#include "framework/formats/document.hpp"
#include "framework/formats/json.hpp"
#include "framework/formats/json_fields.hpp"

namespace perfgate {

void describe(auto& field, Stored<Shard> auto& shard) {
  field("index", shard.index);
  field("count", shard.count);
  field("commit", shard.commit);
  field.or_default("terms", shard.terms);
  field("plan", shard.plan);
  field.or_default("budgets", shard.budgets);
}

std::string format_shard(const Shard& shard) {
  Json document{{"schema", k_shard_schema}};
  document.update(json_of(shard));
  return format_json(document);
}

Shard parse_shard(std::string_view text, const Path& file) {
  constexpr DocumentKind kind{"shard", k_shard_schema, "fetch it again, or run the shard again"};
  return read_document(text, file, kind, [](const JsonField& root) {
    Shard shard;
    read_into(root, shard);
    if (shard.index < 1 || shard.index > shard.count) {
      root["index"].reject("a number from 1 to 'count'");
    }
    if (!shard.budgets.empty() && shard.budgets.size() != shard.plan.size()) {
      root["budgets"].reject("a list as long as 'plan'");
    }
    return shard;
  });
}

}  // namespace perfgate
