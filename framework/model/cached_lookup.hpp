#pragma once

namespace perfgate {

/// Stands in for a map's `operator[]` in a loop over events, where most have the key of the one
/// before. The map must outlive it and lose no entry meanwhile.
template <typename Map>
class CachedLookup {
 public:
  explicit CachedLookup(Map& map) : map_(&map) {}
  CachedLookup(const CachedLookup&) = delete;
  CachedLookup& operator=(const CachedLookup&) = delete;

  typename Map::mapped_type& operator[](const typename Map::key_type& key) {
    if (last_ == nullptr || last_->first != key) {
      last_ = &*map_->try_emplace(key).first;
    }
    return last_->second;
  }

 private:
  Map* map_;
  typename Map::value_type* last_ = nullptr;
};

}  // namespace perfgate
