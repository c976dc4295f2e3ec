perfgate_library(metrics
  SOURCES copies.cpp counter_estimate.cpp counter_sample.cpp counters.cpp counts.cpp default_budgets.cpp device.cpp redefinitions.cpp
          excerpt.cpp gpu_time.cpp host.cpp idle_split.cpp kernel_class.cpp kernel_family.cpp
          kernel_names.cpp kernel_numbers.cpp kernel_pairs.cpp metric.cpp phases.cpp pytorch.cpp
          ranks.cpp run_builder.cpp sample.cpp slice.cpp steps.cpp tallies.cpp totals.cpp
          traced_kernels.cpp unmatched.cpp validity.cpp
  USES model stats)
