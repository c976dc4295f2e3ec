#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "framework/history/record.hpp"
#include "framework/history/shelf.hpp"
#include "framework/history/track.hpp"
#include "framework/system/commits.hpp"

namespace perfgate::history {

/// Told of each file that is skipped.
using OnDamage = std::function<void(const Error&)>;

/// Measurements by their places in `Track::runs`.
using Measurements = std::map<std::size_t, Measurement>;

/// The records of a line of commits. Those of any other commit are never read.
class History {
 public:
  /// Reads the summaries of `line`, which starts with the oldest commit; or those of the `most`
  /// newest that have any.
  History(Shelf shelf, std::vector<Commit> line, OnDamage on_damage,
          std::optional<std::size_t> most = std::nullopt);

  const std::string& name() const { return shelf_.name(); }
  const std::vector<Commit>& line() const { return line_; }
  const std::map<Track::Name, Track>& tracks() const { return tracks_; }

  /// All that was measured in those `runs` of `track`, but for the damaged ones.
  Measurements measurements(const Track& track, const std::set<std::size_t>& runs) const;

 private:
  struct Entry {
    std::size_t commit = 0;
    RecordName name;
  };

  void list_records(std::optional<std::size_t> most);
  void read_records(std::size_t first, std::size_t end);
  /// Calls `parse` with `text` and its place, and reports what that throws.
  void read_or_skip(const std::string& path, const std::optional<std::string>& text,
                    const std::function<void(const std::string&, const Path&)>& parse) const;

  Shelf shelf_;
  std::vector<Commit> line_;
  OnDamage on_damage_;
  /// By commit.
  std::vector<Entry> records_;
  std::map<Track::Name, Track> tracks_;
};

}  // namespace perfgate::history
