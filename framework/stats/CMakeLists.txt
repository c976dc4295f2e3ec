perfgate_library(stats
  SOURCES distributions.cpp estimate.cpp modes.cpp outliers.cpp summary.cpp
  PRIVATE deps::boost_math)
