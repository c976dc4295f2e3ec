#pragma once

#include <array>
#include <cstdint>

#include "probes/stacks/native_frames.hpp"
#include "probes/stacks/stack_tree.hpp"

namespace perfgate::probe {

/// What a thread keeps in order to tell its own stack.
class OwnThread {
 public:
  /// What only the thread itself needs to know of an `OpenOperator`.
  struct OperatorNotes {
    /// PyTorch's own record of it.
    const void* record = nullptr;
    /// Autograd's sequence number at its start.
    std::uint64_t first_node = 0;
    /// Its stack, once that has been asked for.
    wire::StackId stack = 0;
  };

  OwnThread() = default;
  OwnThread(const OwnThread&) = delete;
  OwnThread& operator=(const OwnThread&) = delete;
  ~OwnThread();

  /// Its Python frames, modules and operators.
  wire::StackId python_stack();
  wire::StackId native_stack() { return native_.current(tree); }

  /// Where its innermost Python frame is.
  CallSite call_site();

  /// Has it sampled from now on, unless it already is.
  void be_sampled();

  StackTree tree;
  ThreadActivity activity;
  /// For each of `activity.operators`.
  std::array<OperatorNotes, ThreadActivity::k_most_operators> notes;
  /// The forward stack of the last backward function that had one.
  wire::StackId last_forward = 0;

 private:
  PythonFrames frames_;
  NativeStacks native_;
  bool is_sampled_ = false;
};

/// That of the calling thread, which lasts until it exits or forks.
OwnThread& own_thread();

/// Whether the runner asked for stacks.
bool wants_stacks() noexcept;

/// Chooses between Python and native frames for `launching_stack`. Before that it gives none.
void prepare_launching_stacks() noexcept;

/// The stack of the calling thread, which is in a CUDA call, and is sampled from now on. Zero if it
/// has none.
wire::StackId launching_stack() noexcept;

/// Samples the calling thread from now on, if Python's frames are being read.
void sample_own_thread() noexcept;

}  // namespace perfgate::probe
