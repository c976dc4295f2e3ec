perfgate_library(gate
  SOURCES budgets.cpp calibration.cpp changes.cpp compare.cpp comparison.cpp counter_checks.cpp
          differences.cpp drift.cpp gains.cpp judge.cpp kernel_diff.cpp limits.cpp notes.cpp
          ranks.cpp schedule.cpp successors.cpp
          unfinished_work.cpp
  USES metrics stats)
