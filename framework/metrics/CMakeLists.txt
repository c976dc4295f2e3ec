perfgate_library(metrics
  SOURCES copies.cpp counters.cpp counts.cpp device.cpp gpu_time.cpp host.cpp metric.cpp tails.cpp
          benchmarks.cpp tensors.cpp
  USES stats trace)
