perfgate_test(history
  SOURCES ../pipeline/noise_model.cpp bisection_test.cpp level_test.cpp page_test.cpp
          recorded_runs.cpp shifts_test.cpp summary_test.cpp survey_test.cpp
  USES pipeline)
target_compile_definitions(history_test PRIVATE PERFGATE_SANITIZE=$<BOOL:${PERFGATE_SANITIZE}>)

perfgate_test(history_cli
  SOURCES ../cli/fixtures.cpp baseline_life_test.cpp bisect_test.cpp judging_test.cpp
          storing_test.cpp unsure_level_test.cpp
  USES formats
  LABEL program)
add_dependencies(history_cli_test perfgate)
