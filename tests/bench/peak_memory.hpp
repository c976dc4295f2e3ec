#pragma once

#include <malloc.h>

#include <fstream>
#include <string>

#include "framework/system/files.hpp"

namespace perfgate::bench {

/// Gives back free memory, and starts the peak resident set again from what is left.
inline void forget_peak_memory() {
  malloc_trim(0);
  std::ofstream file("/proc/self/clear_refs");
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << 5 << std::flush;
}

/// In bytes.
inline double peak_memory() {
  return 1024 * std::stod(text_after("/proc/self/status", "VmHWM:").value());
}

}  // namespace perfgate::bench
