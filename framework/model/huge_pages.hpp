#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace perfgate {

/// Asks the system for huge pages in this part of the heap, which it is free to refuse.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Makes room for `more` items in a list that may hold millions. Growing it step by step would copy
/// it and double its memory, and a fault for each small page costs more than filling that page.
template <typename Item>
void reserve_huge(std::vector<Item>& items, std::size_t more) {
  if (items.size() + more > items.capacity()) {
    items.reserve(items.size() + std::max(more, items.size()));
  }
  const std::span<Item> room(items.data() + items.size(), more);
  prefer_huge_pages(static_cast<void*>(room.data()), room.size_bytes());
}

}  // namespace perfgate
