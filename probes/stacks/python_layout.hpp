#pragma once

#include <cstdint>

#include "probes/stacks/safe_read.hpp"

namespace perfgate::probe {

/// Where this process's CPython keeps things. `_perfgate_layout.py` learns it, and lists the same
/// words in the same order. Offsets are in bytes.
struct PythonLayout {
  /// The 12 of 3.12.
  std::uint64_t minor;
  /// `Py_IsInitialized` and `PyGILState_GetThisThreadState`, which need no GIL.
  int (*is_initialized)();
  void* (*own_state)();
  Address none;
  Address code_type;

  /// In a thread's state, of its innermost frame, or of the `_PyCFrame` which has that at
  /// `cframe_frame`.
  std::uint64_t state_frame;
  /// Whether it is the second.
  std::uint64_t has_cframe;
  std::uint64_t cframe_frame;

  std::uint64_t frame_caller;
  std::uint64_t frame_code;
  /// From 3.11 a pointer into the code object, and before that an index of 32 bits.
  std::uint64_t frame_position;
  std::uint64_t frame_first_local;

  std::uint64_t code_name;
  std::uint64_t code_file;
  std::uint64_t code_first_line;
  std::uint64_t code_lines;
  std::uint64_t code_instructions;

  /// Of the contents of bytes, of an ASCII string, and of any other.
  std::uint64_t bytes_data;
  std::uint64_t ascii_data;
  std::uint64_t wide_data;
};

}  // namespace perfgate::probe
