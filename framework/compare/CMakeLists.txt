perfgate_library(compare
  SOURCES comparison.cpp diff.cpp drift.cpp kernel_pairs.cpp per_step.cpp renamed_kernels.cpp
          setup_differences.cpp
  USES metrics)
