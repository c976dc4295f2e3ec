#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "probes/stacks/python_layout.hpp"

namespace perfgate::probe {

struct SourceLine {
  std::string function;
  /// As the code has it, which may be relative.
  std::string file;
  std::uint32_t line = 0;
};

/// Where a frame that runs `code` is at `position`. Nothing if that is no code object, or no longer
/// one. The file is empty for the frames that the interpreter makes for itself.
std::optional<SourceLine> source_line(const PythonLayout& layout, Address code, Address position);

/// From now on, the freeing of a code object ends its lifetime. The caller must hold the GIL. False
/// if the type is not laid out as expected.
bool track_code_lifetimes(const PythonLayout& layout);

}  // namespace perfgate::probe
