perfgate_library(gate
  SOURCES baseline_changes.cpp budgets.cpp calibration.cpp
          case_budgets.cpp case_kernels.cpp change_limits.cpp changed_speed.cpp counter_checks.cpp
          cut_traces.cpp default_budgets.cpp false_changes.cpp host_speed.cpp
          implausible_gain.cpp judge.cpp
          kernel_diff.cpp kernel_scopes.cpp limits.cpp lost_work.cpp missing_figures.cpp notes.cpp
          other_machine.cpp ranks.cpp recurring_outliers.cpp schedule.cpp verdict.cpp
  USES compare sampling)
