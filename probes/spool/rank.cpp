#include "probes/spool/rank.hpp"

#include <cstdlib>
#include <initializer_list>

#include "probes/spool/writer.hpp"

namespace perfgate::probe {

void record_rank() noexcept {
  // The innermost launcher first: torchrun is often started by srun, and inherits its variables.
  for (const char* variable : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                               "MV2_COMM_WORLD_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) {
      write(wire::Rank{}, rank);
      return;
    }
  }
}

}  // namespace perfgate::probe
