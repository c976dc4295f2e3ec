perfgate_library(sampling
  SOURCES activity.cpp counter_estimate.cpp counter_sample.cpp driver_habits.cpp
          launch_pace.cpp loop_counts.cpp measurement_builder.cpp
          module_sample.cpp pauses.cpp ranges_apart.cpp ranks.cpp
          redefinitions.cpp run_order.cpp sample_window.cpp sampler.cpp software.cpp
          traced_kernels.cpp
          rank_summary.cpp collectives/alignment.cpp collectives/pairing.cpp
          collectives/waits.cpp joined_ranks.cpp slowest_ranks.cpp stragglers.cpp
  USES metrics origins)
