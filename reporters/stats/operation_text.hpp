#pragma once

#include <string_view>
#include <vector>

#include "framework/base/names.hpp"
#include "framework/kernels/kernel_names.hpp"
#include "framework/model/events.hpp"
#include "reporters/stats/table.hpp"

/// How tables spell GPU work.
namespace perfgate::tables {

inline constexpr EnumNames<CopyKind, 5> k_direction_keys{{"other", "h2d", "d2h", "d2d", "p2p"}};
inline constexpr EnumNames<CopyKind, 5> k_direction_texts{
    {"other copy", "host to device", "device to host", "device to device", "peer to peer"}};
/// Empty where there is no host side, or the source does not say.
inline constexpr EnumNames<HostMemory, 4> k_host_memory_keys{{"", "", "pageable", "pinned"}};

/// A kernel's name as the file stores it and demangled, or on a terminal, readable.
inline std::vector<Column> kernel_columns() {
  return {name_column("name", ""), name_column("demangled", "", demangle),
          name_column("", "kernel", readable_name)};
}

/// The cells of `kernel_columns`.
inline Row kernel_cells(std::string_view name) {
  return {name, name, name};
}

}  // namespace perfgate::tables
