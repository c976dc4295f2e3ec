#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/model/intervals.hpp"

namespace perfgate {

/// A stretch of one trace, laid out for drawing and bounded in size.
struct Excerpt {
  enum class Kind : std::uint8_t { kernel, copy, range, call, sync, os_call };

  /// One event, or several short neighbours with the name and kind of the longest.
  struct Bar {
    /// From the start of the excerpt. An event that crosses an edge keeps its real times.
    Interval time;
    /// An index into `names`.
    std::uint32_t name = 0;
    std::uint32_t events = 1;
    Kind kind = Kind::kernel;
  };

  /// One row of a stream or a thread. Events that overlap take further rows of the same title.
  struct Lane {
    std::string title;
    /// In order; none overlaps another.
    std::vector<Bar> bars;
  };

  Nanos length{};
  /// Which of the window's `steps` it shows, from 1. Both are zero if it shows the whole window.
  std::size_t step = 0;
  std::size_t steps = 0;
  /// Those of kernels may be mangled.
  std::vector<std::string> names;
  std::vector<Lane> lanes;
  /// The events in the stretch, and those among them for which there was no lane.
  std::size_t events = 0;
  std::size_t left_out = 0;
  /// No bar of several events is longer than this; zero if there is no such bar.
  Nanos grain{};
};
inline constexpr EnumNames<Excerpt::Kind, 6> k_excerpt_kind_phrases{
    {"kernel", "copy or memset", "range", "CUDA call", "synchronising call", "OS call"}};

}  // namespace perfgate
