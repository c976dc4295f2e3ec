perfgate_library(stats_tables
  SOURCES distribution.cpp operations_csv.cpp reports.cpp stats.cpp table.cpp view.cpp
          reports/benchmarks.cpp reports/calls.cpp reports/classes.cpp reports/copies.cpp
          reports/counters.cpp reports/devices.cpp reports/gaps.cpp reports/idle.cpp
          reports/kernels.cpp reports/metrics.cpp reports/origins.cpp reports/ranges.cpp
          reports/ranks.cpp reports/samples.cpp reports/steps.cpp
  USES reporters sampling)
