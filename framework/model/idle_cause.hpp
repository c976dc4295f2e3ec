#pragma once

#include "framework/base/names.hpp"

namespace perfgate {

/// What the launching threads were doing while the GPU was idle.
enum class IdleCause { data, sync, pageable_copy, allocation, loading, launch, os, host };
inline constexpr EnumNames<IdleCause, 8> k_idle_cause_names{
    {"data", "sync", "pageable_copy", "allocation", "loading", "launch", "os", "host"}};
inline constexpr EnumNames<IdleCause, 8> k_idle_cause_phrases{
    {"waiting for data", "synchronising", "copying pageable memory", "allocating",
     "compiling or loading modules", "launching", "blocked in the OS", "other host code"}};

}  // namespace perfgate
