#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "tests/support/cli.hpp"

namespace perfgate::test {

/// The start of a command that runs perfgate under disk_faults.cpp, which explains `fault`.
inline std::string perfgate_with_fault(std::string_view fault, int call) {
  return fmt::format(
      "DISK_FAULT={} DISK_FAULT_AT={} LD_LIBRARY_PATH='{}' LD_PRELOAD=libdisk_faults.so  "
      "ASAN_OPTIONS=\"$ASAN_OPTIONS:verify_asan_link_order=0\" perfgate ",
      fault, call, built_file("checks").string());
}

/// False once `call` is beyond the last that the command makes.
inline bool met_fault(const Outcome& outcome) {
  return outcome.err.find("disk fault") != std::string::npos;
}

}  // namespace perfgate::test
