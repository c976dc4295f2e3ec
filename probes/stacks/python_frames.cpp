#include "probes/stacks/python_frames.hpp"

#include <atomic>
#include <bit>
#include <memory>
#include <string>

#include "probes/stacks/modules.hpp"
#include "probes/stacks/python_code.hpp"

namespace perfgate::probe {
namespace {

constexpr std::size_t k_deepest_stack = 1024;
/// From 3.14, a frame's references keep flags in their low bits.
constexpr Address k_pointer_bits = ~Address{3};

std::atomic<const PythonLayout*> adopted{nullptr};

struct OwnMemory {
  static Address word(Address from) { return *std::bit_cast<const Address*>(from); }
};

Address innermost_frame(const PythonLayout& layout, auto& memory, Address state) {
  const Address found = memory.word(state + layout.state_frame);
  return layout.has_cframe != 0 && found != 0 ? memory.word(found + layout.cframe_frame) : found;
}

CallSite site_of(const PythonLayout& layout, auto& memory, Address frame) {
  const Address word = memory.word(frame + layout.frame_position);
  return {frame, layout.minor >= 11 ? word : static_cast<std::uint32_t>(word)};
}

void walk(const PythonLayout& layout, auto& memory, Address state, PythonFrames& frames) {
  const Address call_of_module = module_call();
  for (Address at = innermost_frame(layout, memory, state);
       at != 0 && frames.size() < k_deepest_stack; at = memory.word(at + layout.frame_caller)) {
    PythonFrame& frame = frames.emplace_back();
    frame.site = site_of(layout, memory, at);
    frame.code = memory.word(at + layout.frame_code) & k_pointer_bits;
    if (frame.code == call_of_module && call_of_module != 0) {
      frame.module = memory.word(at + layout.frame_first_local) & k_pointer_bits;
    }
  }
}

std::string own_stack_text(const PythonLayout& layout) {
  const auto memory = std::make_unique<PageSnapshot>();
  PythonFrames frames;
  walk(layout, *memory, address_of(layout.own_state()), frames);
  std::string text;
  for (const PythonFrame& frame : frames) {
    const auto source = source_line(layout, frame.code, frame.site.position);
    if (!source || memory->failed()) {
      return {};
    }
    if (!source->file.empty()) {
      for (const std::string& part :
           {source->function, source->file, std::to_string(source->line)}) {
        text.append(part).push_back('\n');
      }
    }
  }
  return text;
}

}  // namespace

bool adopt_python_layout(const PythonLayout& layout, std::string_view expected) {
  if (adopted != nullptr || own_stack_text(layout) != expected || !track_code_lifetimes(layout)) {
    return false;
  }
  adopted = new PythonLayout(layout);
  return true;
}

const PythonLayout* python_layout() {
  return adopted.load(std::memory_order_acquire);
}

Address own_python_state() {
  const PythonLayout* layout = python_layout();
  // Shutting down frees the states of threads that are still running.
  return layout != nullptr && layout->is_initialized() != 0 ? address_of(layout->own_state()) : 0;
}

CallSite own_call_site(Address state) {
  OwnMemory memory;
  const Address frame = state != 0 ? innermost_frame(*python_layout(), memory, state) : 0;
  return frame != 0 ? site_of(*python_layout(), memory, frame) : CallSite{};
}

void read_own_frames(Address state, PythonFrames& frames) {
  frames.clear();
  if (OwnMemory memory; state != 0) {
    walk(*python_layout(), memory, state, frames);
  }
}

bool read_frames(Address state, PageSnapshot& memory, PythonFrames& frames) {
  frames.clear();
  memory.clear();
  if (state != 0) {
    walk(*python_layout(), memory, state, frames);
  }
  return !memory.failed();
}

}  // namespace perfgate::probe
