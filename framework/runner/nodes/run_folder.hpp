#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/names.hpp"
#include "framework/system/files.hpp"

namespace perfgate {

/// The shared folder through which one run's parts are handed over. It is flat, so that the gate
/// can remove what a container's root wrote, and it has no locks, which not every network has.
class RunFolder {
 public:
  /// How far a part has come. Each step is a file, named by the part's id and by this.
  enum class Step {
    arrived,
    /// It has its `max_steps`, and runs on for the sake of its peers.
    ready,
    failed,
    done,
  };
  struct Progress {
    Step step{};
    /// It changes for as long as the part's node lives.
    std::string beat;
  };
  /// What the gate tells all parts.
  enum class Word {
    go,
    /// Those that are ready are to end their programs, and then wait for another word.
    end,
    over,
  };
  /// A word, with a number that rises for as long as the gate lives.
  struct Pulse {
    Word word = Word::over;
    std::string beat;
  };

  explicit RunFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  Path order_file() const { return path_ / "order"; }
  Path file(std::string_view id, Step step) const;

  /// Readers see `file` whole or not at all. Throws an Error, also if the folder is gone.
  static void put(const Path& file, std::string_view bytes);

  /// By each part's id, from names alone. None if the folder is gone.
  std::map<std::string, Progress> parts() const;

  /// A part's sign of life. `count` rises by one from zero. A failure shows as silence.
  void beat(std::string_view id, long count) const;

  void say(Word word, long beat) const;
  /// It is over if the folder is gone. Nothing if that cannot be told now.
  std::optional<Pulse> listen() const;

 private:
  Path path_;
};

/// A name that nothing else has, on any machine.
std::string unique_id();

}  // namespace perfgate
