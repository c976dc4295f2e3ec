#pragma once

#include "framework/model/trace.hpp"

/// Both take a finished trace, and leave it so.
namespace perfgate {

/// Each Python process samples its main thread, launchers and data loaders too. If some processes
/// asked for GPU work or stepped an optimizer, this drops the samples of the rest.
void drop_samples_of_bystanders(Trace& trace);

/// A library's own thread has no Python frames. Its calls get the stack of their process's main
/// thread, if that was blocked at the time, and so presumably waited for them.
void lend_stacks_of_waiting_threads(Trace& trace);

}  // namespace perfgate
