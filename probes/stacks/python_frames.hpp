#pragma once

#include <string_view>
#include <vector>

#include "probes/stacks/python_layout.hpp"

/// Walks CPython's frames without the GIL.
namespace perfgate::probe {

/// A frame at one of its instructions. Zeros are none.
struct CallSite {
  Address frame = 0;
  Address position = 0;

  bool operator==(const CallSite&) const = default;
};

struct PythonFrame {
  CallSite site;
  Address code = 0;
  /// The module that it is the call of, or zero.
  Address module = 0;
};

/// The innermost first. Those of a very deep stack are cut off at the outer end.
using PythonFrames = std::vector<PythonFrame>;

/// Takes up `layout` if by it the calling thread's stack reads as `expected`: for each frame, the
/// innermost first, its function, file and line, each ended by a newline.
bool adopt_python_layout(const PythonLayout& layout, std::string_view expected);

/// Null until one is adopted.
const PythonLayout* python_layout();

/// The calling thread's state. Zero if it has none, or Python has begun to shut down.
Address own_python_state();

/// These take the calling thread's state, or zero. Its frames stand still meanwhile.
CallSite own_call_site(Address state);
void read_own_frames(Address state, PythonFrames& frames);

/// The frames of another thread, which may be changing or gone. False if they made no sense.
bool read_frames(Address state, PageSnapshot& memory, PythonFrames& frames);

}  // namespace perfgate::probe
