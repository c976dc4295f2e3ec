#pragma once

#include "framework/base/names.hpp"

namespace perfgate {

/// What the launching threads were doing while the GPU was idle.
enum class IdleCause {
  data,
  sync,
  pageable_copy,
  allocation,
  loading,
  launch,
  os,
  host,
  autotuning,
  garbage_collection,
  file_io,
};
inline constexpr EnumNames<IdleCause, 11> k_idle_cause_names{
    {"data", "sync", "pageable_copy", "allocation", "loading", "launch", "os", "host", "autotuning",
     "garbage_collection", "file_io"}};
inline constexpr EnumNames<IdleCause, 11> k_idle_cause_phrases{
    {"waiting for data", "synchronising", "copying pageable memory", "allocating",
     "compiling or loading modules", "launching", "blocked in the OS", "other host code",
     "autotuning", "collecting garbage", "writing or reading files"}};

}  // namespace perfgate
