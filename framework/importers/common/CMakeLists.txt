perfgate_library(import_common
  SOURCES copy_names.cpp full_syncs.cpp impossible_times.cpp input.cpp lost_kernels.cpp
  USES model
  PRIVATE deps::zlib)
