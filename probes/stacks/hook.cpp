// The entry points that `_perfgate_stacks.py` and its parts call through ctypes.

#include "probes/spool/writer.hpp"
#include "probes/stacks/lifetimes.hpp"
#include "probes/stacks/modules.hpp"
#include "probes/stacks/own_thread.hpp"
#include "probes/stacks/pytorch.hpp"

namespace perfgate::probe {

extern "C" bool perfgate_hook_read(Address from, void* to, std::size_t size) noexcept {
  return read_safely(from, to, size);
}

/// Returns whether Python's frames are read from now on.
extern "C" bool perfgate_hook_adopt(const PythonLayout* layout, const char* stack) noexcept {
  try {
    return adopt_python_layout(*layout, stack);
  } catch (const std::exception&) {
    return false;
  }
}

extern "C" void perfgate_hook_no_stacks(const char* reason) noexcept {
  // A further interpreter in the process takes nothing from the first.
  if (python_layout() == nullptr) {
    write(wire::NoStacks{}, reason);
  }
}

extern "C" void perfgate_hook_sample_thread() noexcept {
  sample_own_thread();
}

/// `module_call` is the code of `torch.nn.Module.__call__`, or zero if that is of no use.
extern "C" void perfgate_hook_watch_pytorch(Address module_call) noexcept {
  set_module_call(module_call);
  try {
    watch_pytorch_operators();
  } catch (const std::exception& error) {
    write(wire::NoStacks{}, error.what());
  }
}

extern "C" void perfgate_hook_await_module() noexcept {
  await_unnamed_module();
}

extern "C" void perfgate_hook_name_module(Address module, const char* path) noexcept {
  write(wire::ModuleName{module, now()}, path);
}

/// The callback of a weak reference, which is the second argument.
extern "C" void perfgate_hook_module_freed(Address module, const void* /*reference*/) noexcept {
  write(wire::ModuleName{module, now(), 1});
  lifetimes.end(module);
}

}  // namespace perfgate::probe
