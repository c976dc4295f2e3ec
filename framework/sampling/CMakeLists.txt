perfgate_library(sampling
  SOURCES counter_estimate.cpp counter_sample.cpp ranks.cpp redefinitions.cpp run_builder.cpp
          sample.cpp tallies.cpp traced_kernels.cpp
  USES metrics)
