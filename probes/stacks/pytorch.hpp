#pragma once

namespace perfgate::probe {

/// Has PyTorch, which must be loaded, report its operators and backward functions, so that they
/// appear in stacks. Does nothing if it lacks the functions for that.
void watch_pytorch_operators();

}  // namespace perfgate::probe
