#include "reporters/document/document.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace perfgate::doc {

std::string Banner::sentence() const {
  return fmt::format("{}", fmt::join(clauses, "; "));
}

void append(Blocks& blocks, Blocks more) {
  for (Block& block : more) {
    const bool alike = !blocks.empty() && blocks.back().importance == block.importance;
    auto* before = alike ? std::get_if<List>(&blocks.back().content) : nullptr;
    if (const auto* list = std::get_if<List>(&block.content);
        list != nullptr && before != nullptr) {
      before->items.insert(before->items.end(), list->items.begin(), list->items.end());
    } else {
      blocks.push_back(std::move(block));
    }
  }
}

}  // namespace perfgate::doc
