#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "framework/system/files.hpp"
#include "probes/wire/cues.hpp"

namespace perfgate {

/// What a `wire::Cue` counts.
struct CueSpec {
  wire::Cue::Kind kind{};
  /// For ranges.
  std::string glob;

  bool is_set() const { return kind != wire::Cue::Kind::none; }
};

/// The runner's end of what probes/wire/cues.hpp describes.
class CueChannel {
 public:
  enum class Signal : char { paused, ended };

  /// Makes its files in `folder`. Throws an Error if it cannot.
  CueChannel(const Path& folder, const CueSpec& hold, const CueSpec& step);

  wire::CueBoard& board() const { return *board_; }

  /// Readable once there is a signal to `take`.
  int descriptor() const { return paused_.get(); }
  Signal take() const;
  /// For the thread that attends the program.
  void signal_end() const;

  /// Lets a paused thread go on.
  void resume() const;

 private:
  struct Unmap {
    void operator()(wire::CueBoard* board) const;
  };

  Path folder_;
  std::unique_ptr<wire::CueBoard, Unmap> board_;
  Descriptor paused_;
  Descriptor resume_;
};

}  // namespace perfgate
