perfgate_library(compare
  SOURCES comparison.cpp drift.cpp kernel_pairs.cpp renamed_kernels.cpp setup_differences.cpp
  USES metrics)
