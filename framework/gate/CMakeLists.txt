perfgate_library(gate
  SOURCES budgets.cpp calibration.cpp changes.cpp compare.cpp comparison.cpp counter_checks.cpp
          differences.cpp drift.cpp false_changes.cpp implausible_gain.cpp judge.cpp kernel_diff.cpp
          limits.cpp lost_work.cpp missing_figures.cpp named_kernels.cpp notes.cpp ranks.cpp
          recurring_strays.cpp schedule.cpp successors.cpp
  USES metrics stats)
