perfgate_library(stats
  SOURCES bisection.cpp distributions.cpp estimate.cpp latest_level.cpp machine_offsets.cpp
          modes.cpp outliers.cpp ramps.cpp segmentation.cpp shifts.cpp slope.cpp stairs.cpp
          summary.cpp
  PRIVATE deps::boost_math)
