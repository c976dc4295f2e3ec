#pragma once

namespace perfgate::probe {

/// Records the rank that torchrun, an MPI launcher or Slurm gave this process, if any.
void record_rank() noexcept;

}  // namespace perfgate::probe
