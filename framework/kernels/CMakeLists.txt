perfgate_library(kernels
  SOURCES kernel_class.cpp kernel_family.cpp kernel_names.cpp kernel_numbers.cpp kernel_tiles.cpp
  USES model)
