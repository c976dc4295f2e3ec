perfgate_library(gate
  SOURCES baseline_changes.cpp budgets.cpp calibration.cpp compare.cpp counter_checks.cpp
          default_budgets.cpp false_changes.cpp implausible_gain.cpp judge.cpp kernel_diff.cpp
          limits.cpp lost_work.cpp missing_figures.cpp named_kernels.cpp notes.cpp ranks.cpp
          recurring_outliers.cpp schedule.cpp
  USES compare sampling)
