perfgate_test(gate
  SOURCES compare_test.cpp default_budgets_test.cpp drift_test.cpp implausible_gain_test.cpp
          judge_test.cpp kernel_diff_test.cpp missing_figures_test.cpp named_kernels_test.cpp
          ranks_test.cpp renamed_kernels_test.cpp schedule_test.cpp undecided_test.cpp
  USES gate formats reporters)

perfgate_test(simulation SOURCES noise_model.cpp simulation.cpp simulation_test.cpp USES gate)
target_compile_definitions(simulation_test PRIVATE PERFGATE_SANITIZE=$<BOOL:${PERFGATE_SANITIZE}>)
