perfgate_library(import_common
  SOURCES copy_names.cpp decimal.cpp full_syncs.cpp impossible_times.cpp input.cpp json_reader.cpp
          lost_kernels.cpp
  USES model
  PRIVATE deps::zlib Threads::Threads)
