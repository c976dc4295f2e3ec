perfgate_test(gate
  SOURCES case_budgets_test.cpp changed_speed_test.cpp
          cut_traces_test.cpp
          default_budgets_test.cpp drift_test.cpp host_speed_test.cpp
          implausible_gain_test.cpp judge_test.cpp
          kernel_diff_test.cpp kernel_scopes_test.cpp missing_figures_test.cpp per_step_test.cpp ranks_test.cpp
          renamed_kernels_test.cpp schedule_test.cpp undecided_test.cpp verdict_test.cpp
  USES gate formats reporters)
